import { basename, join } from 'node:path';
import type { Layer } from '../config/profiles.ts';
import { leavesProject } from '../config/project-items.ts';
import { layersFor, readVariantMark } from '../config/saved-variants.ts';
import { isShipped, isShippedLayer } from '../prompts/catalogue.ts';
import type { Prompts } from '../prompts/prompts.ts';
import type { Setup } from '../runtime/resources.ts';
import { isInside } from '../util/paths.ts';

/** Somewhere that an edit can be saved, which decides the runs that it reaches. */
export interface Target {
  /** `all`, `profile:NAME` or `variant:NAME`. */
  id: string;
  /** The only profile that it holds under. */
  profile?: string | undefined;
  /** A file that one of these has is changed where it is. A new one goes into the first. */
  own: Layer[];
  /** Every layer, with the first of `own` even if its folder has yet to be made. */
  layers: Layer[];
  /** Why nothing may be saved there. */
  locked?: string | undefined;
}

export const EVERY_RUN = 'all';

const outside = (folder: string): string => `${folder} is outside the server’s folder, so it is not changed from here.`;

function profileTarget({ layers, environment: { places } }: Setup, profile: string): Target {
  const all = layersFor(layers, profile);
  const own = all.filter((layer) => !isShippedLayer(layer));
  const id = `profile:${profile}`;
  if (own.length > 0) return { id, profile, own, layers };
  const added = { name: `profile ${profile}`, folder: join(places.project, 'profiles', profile) };
  const locked = leavesProject(added.folder, places) ? outside(added.folder) : undefined;
  return { id, profile, own: [added], layers: layers.flatMap((one) => (one === all[0] ? [added, one] : one)), locked };
}

function variantTarget({ layers, environment: { places } }: Setup, layer: Layer): Target {
  const { folder, replaces } = layer;
  const locked = isInside(join(places.home, 'experiments'), folder)
    ? 'This is an experiment’s copy of a variant, which stays as it was when the experiment began.'
    : leavesProject(folder, places)
      ? outside(folder)
      : undefined;
  const profile = replaces && readVariantMark(folder).profile;
  return { id: `variant:${basename(folder)}`, profile, own: [layer], layers, locked };
}

/** `usual` are the prompt folders that every run of this server has. */
export function targetsOf(setup: Setup, usual: readonly string[]): Target[] {
  const { layers } = setup;
  const variants = layers.filter(
    ({ name, folder, replaces }) => replaces || (name === '--prompts' && !usual.includes(folder)),
  );
  const profiles = new Set(layers.flatMap(({ name }) => /^profile (.+)/.exec(name)?.[1] ?? []));
  return [
    { id: EVERY_RUN, own: layersFor(layers, undefined).filter((layer) => !variants.includes(layer)), layers },
    ...[...profiles].map((profile) => profileTarget(setup, profile)),
    ...variants.map((layer) => variantTarget(setup, layer)),
  ];
}

/** An edit stays with the user's file that wins, or with the profile that was chosen or whose text it starts from. */
export function likeliestTarget(targets: Target[], { catalogue }: Prompts, name: string, profile?: string): string {
  const [winner] = catalogue.lookUp(name);
  const holder = winner && !isShipped(winner) && targets.find(({ own }) => own.includes(winner.layer));
  if (holder) return holder.id;
  const wanted = [`profile:${profile}`, winner?.layer.name.replace(' ', ':')];
  return wanted.find((id) => targets.some((target) => target.id === id)) ?? EVERY_RUN;
}
