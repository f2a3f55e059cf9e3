import type { Ocr } from '../../agent/drawn-text.ts';
import type { Redaction } from '../../agent/redaction.ts';
import type { ModelAccess } from '../../agent/run-context.ts';
import type { Vision } from '../../agent/vision.ts';
import { message } from '../../core/message.ts';
import type { Surface } from '../../core/surface.ts';
import type { Host } from '../../models/host.ts';
import { isEmbedded } from '../../models/model-spec.ts';
import type { CommonSettings, ExtensionDefinition } from '../common/extension-host.ts';
import { Eyes } from './eyes.ts';
import { TesseractOcr } from './ocr/ocr.ts';
import { type VisionSettings, visionSettings } from './settings.ts';

type Settings = CommonSettings & VisionSettings;

/** Told from the name, so that no embedded model is ever loaded only to learn that it takes no pictures. */
const mayGround = ({ modelFor, model }: Settings): boolean =>
  !isEmbedded(modelFor.grounding ?? modelFor.agent ?? model);

/** Nothing says whether a client takes pictures, so for one `auto` is off until a grounding model is named. */
const isOnForClient = ({ vision, modelFor }: Settings): boolean =>
  vision === 'on' || (vision === 'auto' && modelFor.grounding !== undefined);

/** Shows whoever makes the calls marked screenshots, and finds `at(description)` in them. */
export function openVision(
  settings: Settings,
  models: ModelAccess,
  caller: 'agent' | 'script' | 'client',
): Vision | undefined {
  if (settings.vision === 'off' || (caller === 'client' && !isOnForClient(settings))) return undefined;
  const sightOf = async (role: string) => (await models.modelFor(role)).eyesight;
  const grounderSight = async () => (mayGround(settings) ? sightOf('grounding') : undefined);
  // A script needs no digests, and must load no model to learn that.
  const watched = async () =>
    caller === 'agent' ? Boolean((await sightOf('agent')) ?? (await grounderSight())) : caller === 'client';
  return new Eyes({
    always: settings.vision === 'on',
    coordinates: settings.coordinates,
    models,
    watched,
    grounderSight,
  });
}

interface OcrParts {
  surface: Surface;
  redaction: Redaction;
  host: Host;
  shared<Item extends { close(): Promise<void> }>(key: unknown, make: () => Promise<Item>): Promise<Item>;
}

/** Reads the words on drawn screens, for every model and client. */
export function openOcr(
  { ocr, ocrLanguage }: Settings,
  { surface, redaction, host, shared }: OcrParts,
): Ocr | undefined {
  const { nextId } = surface;
  if (!ocr || !nextId) return undefined;
  const open = async () => (await import('./ocr/recogniser.ts')).Recogniser.open(ocrLanguage, host);
  const openRecogniser = () => shared(['ocr', ocrLanguage], open);
  return new TesseractOcr({ openRecogniser, nextId, redaction, reporter: host.reporter });
}

/** The settings of vision, and a word to the user if pictures were asked for in vain. */
export const vision: ExtensionDefinition<typeof visionSettings> = {
  group: 'Run',
  settings: visionSettings,
  offer: (settings) => ({
    actions: [],
    forClients: true,
    briefing: isOnForClient(settings) && mayGround(settings) ? message('vision/pointing') : undefined,
  }),
  create({ settings, reporter, run }) {
    if (settings.vision !== 'on' || !run || run.scripted) return undefined;
    return {
      async observed() {
        const { name, eyesight } = await run.modelFor('agent');
        if (!eyesight) reporter.notice(`${name} takes no pictures, so it is sent none.`);
      },
    };
  },
};
