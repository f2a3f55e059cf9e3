import { storeName } from '../config/store-name.ts';
import { ErrandError } from '../core/errors.ts';
import { settingInfo } from '../core/setting.ts';
import { type Experiment, experimentNames, readExperiment, saveExperiment, withCopies } from '../runs/experiments.ts';
import { openPrompts } from '../runtime/open-prompts.ts';
import type { Resources } from '../runtime/resources.ts';
import { CATALOG } from '../runtime/settings.ts';
import { parseVariant, type Variant } from '../runtime/variant.ts';

function refuse(fault: string): never {
  throw new ErrandError('input', fault);
}

function refuseSecrets({ settings }: Variant): void {
  const secret = [...CATALOG.schemas].find(([key, schema]) => key in settings && settingInfo(schema).secret);
  if (secret) refuse(`A variant is stored and shown, so it cannot set ${secret[0]}. Give that to each run.`);
}

export async function createExperiment(
  resources: Resources,
  name: string,
  written: string[],
  weights?: number[],
): Promise<Experiment> {
  const { places } = resources.environment;
  if (!storeName.safeParse(name).success) refuse(`"${name}" is no name. Use up to 64 letters, digits and _ . @ -`);
  const twin = experimentNames(places.home).find((other) => other.toLowerCase() === name.toLowerCase());
  if (twin) refuse(`There is an experiment "${twin}" already. Choose another name.`);
  if (weights && weights.length !== written.length) refuse(`--weights needs ${written.length} numbers, one a variant.`);
  const [first, ...others] = written.map((variant, index) => ({
    ...parseVariant(variant, places),
    weight: weights?.[index] ?? 1,
  }));
  if (!first || others.length === 0 || new Set(written).size < written.length) {
    refuse('Name two or more different variants. "current" is things as they are.');
  }
  const experiment: Experiment = { name, created: new Date().toISOString(), variants: [first, ...others] };
  for (const variant of experiment.variants) {
    refuseSecrets(variant);
    await openPrompts(resources, resources.configure(variant.settings));
  }
  saveExperiment(places.home, withCopies(places.home, experiment));
  return experiment;
}

/** Newest first. */
export const listExperiments = (home: string): Experiment[] =>
  experimentNames(home)
    .map((name) => readExperiment(home, name))
    .sort((a, b) => b.created.localeCompare(a.created));

/** Gives the variant that later runs get. */
export function stopExperiment(home: string, name: string, keep?: string): string {
  const experiment = readExperiment(home, name);
  const names = experiment.variants.map((variant) => variant.name);
  if (keep !== undefined && !names.includes(keep)) {
    refuse(`${name} has no variant "${keep}". It has: ${names.join(', ')}.`);
  }
  const { stopped = new Date().toISOString(), kept = experiment.variants[0].name } = experiment;
  saveExperiment(home, { ...experiment, stopped, kept: keep ?? kept });
  return keep ?? kept;
}
