import type { Settings } from '../../config/settings.ts';
import { message } from '../../core/message.ts';
import { isEmbedded } from '../../models/model-spec.ts';
import type { ExtensionDefinition } from '../extension-host.ts';
import { Eyes } from './eyes.ts';

/** Told from the name, so that no embedded model is ever loaded only to learn that it takes no pictures. */
const mayGround = ({ modelFor, model }: Settings): boolean =>
  !isEmbedded(modelFor.grounding ?? modelFor.agent ?? model);

/** Nothing says whether a caller by hand takes pictures, so for one `auto` is off until a grounding model is named. */
const wantedByHand = ({ vision, modelFor }: Settings): boolean =>
  vision === 'on' || (vision === 'auto' && modelFor.grounding !== undefined);

/** Shows the model marked screenshots, and finds `at(description)` in them. */
export const vision: ExtensionDefinition = {
  offer: (settings) => ({
    actions: [],
    byHand: true,
    briefing: wantedByHand(settings) && mayGround(settings) ? message('vision/pointing') : undefined,
  }),
  create({ settings, reporter, run, modelsByHand }) {
    const access = run ? run.context : wantedByHand(settings) && modelsByHand;
    if (settings.vision === 'off' || !access) return undefined;
    const always = settings.vision === 'on';
    const sightOf = async (role: string) => (await access().modelFor(role)).eyesight;
    const grounderSight = async () => (mayGround(settings) ? sightOf('grounding') : undefined);
    // A script needs no digests, and must load no model to learn that.
    const watched = async () =>
      !run?.scripted && (!run || Boolean((await sightOf('agent')) ?? (await grounderSight())));
    const eyes = new Eyes({ always, coordinates: settings.coordinates, access, watched, grounderSight });
    if (!always || !run || run.scripted) return eyes;
    return Object.assign(eyes, {
      async observed() {
        const { name, eyesight } = await access().modelFor('agent');
        if (!eyesight) reporter.notice(`${name} takes no pictures, so it is sent none.`);
      },
    });
  },
};
