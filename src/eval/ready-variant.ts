import { readVariantMark } from '../config/saved-variants.ts';
import { ErrandError } from '../core/errors.ts';
import { rulesInForce } from '../extensions/behaviour/rules-in-force.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { Fallback } from '../runtime/fallback.ts';
import { openPrompts } from '../runtime/open-prompts.ts';
import { mergeOptions, type RunOptions } from '../runtime/options.ts';
import type { Resources, Setup } from '../runtime/resources.ts';
import { type Variant, variantOver } from '../runtime/variant.ts';
import { abortable } from '../util/abortable.ts';
import { digest } from '../util/digest.ts';
import type { Suite, Task } from './suite/load-suite.ts';

/** What an evaluation works with, whichever tasks and variants it runs. */
export interface Bench {
  suite: Suite;
  resources: Resources;
  /** The settings given as flags. */
  flags: RunOptions;
  signal: AbortSignal;
  /** Where replies are cached, if they are. */
  cache: string | undefined;
  concurrency: number | undefined;
  /** Variants are set against each other. */
  compares?: boolean;
}

/** A variant that is ready to run. */
export interface ReadyVariant extends Variant {
  setup: Setup;
  prompts: Prompts;
  /** Changes whenever its settings or prompts do. */
  fingerprint: string;
}

const NO_BEARING_ON_RESULTS = ['apiKey', 'fallbackApiKey', 'threads', 'modelTimeout', 'headed', 'record'];

/** The variant's settings win, then the flags, the task's and the suite's. Only these can name a memory store. */
export function optionsFor(bench: Bench, variant?: Variant, task?: Task): RunOptions {
  const { suite, resources, flags, signal, compares } = bench;
  const given = mergeOptions<RunOptions>({ ...suite.settings, ...task?.settings, clock: suite.clock, signal }, flags);
  const options = { ...given, ...(variant && variantOver(variant, resources.configure(given).settings.prompts)) };
  // What one run remembered would change the next, and a variant must not learn from the tasks that it is compared on.
  return mergeOptions<RunOptions>(
    options.memory ? { freezeMemory: compares || undefined } : { scratchMemory: true },
    options,
  );
}

/** Finds a fault in a variant's settings or prompts before anything runs. */
export async function enter(bench: Bench, variant: Variant): Promise<ReadyVariant> {
  const setup = bench.resources.configure(optionsFor(bench, variant));
  for (const name of ['session', 'experiment'] as const) {
    if (setup.settings[name]) throw new ErrandError('input', `A suite's runs stand alone. Leave out --${name}.`);
  }
  // Only a saved variant for a profile that is not in use has no layer.
  const idle = setup.settings.prompts.find((folder) => !setup.layers.some((layer) => layer.folder === folder));
  if (idle) {
    const { profile } = readVariantMark(idle);
    throw new ErrandError('input', `${variant.name} changes only the profile ${profile}. Give --profile ${profile}.`);
  }
  const prompts = await openPrompts(bench.resources, setup);
  const settings = Object.entries(setup.settings).filter(([key]) => !NO_BEARING_ON_RESULTS.includes(key));
  const rules = rulesInForce({ places: setup.environment.places, settings: setup.settings, prompts }).vars;
  return { ...variant, setup, prompts, fingerprint: digest([settings, prompts.version(), rules]).slice(0, 16) };
}

/** A missing browser or key is told once, not for every task. */
export async function warmUp({ suite, resources, signal }: Bench, { setup }: ReadyVariant): Promise<void> {
  await (await resources.openSurface(setup)).close();
  if (suite.tasks.every(({ script }) => script)) return;
  const fallback = await Fallback.prepare(resources, setup);
  await abortable<unknown>(fallback?.openFirst() ?? resources.modelFor(setup, 'agent'), signal);
}
