import type { SettingValues } from '../config/catalog.ts';
import { ErrandError } from '../core/errors.ts';
import { assign, readExperiment } from '../runs/experiments.ts';
import type { Settings } from './settings.ts';
import { variantOver } from './variant.ts';

/** What a live experiment changes for this subject, if there is one. */
export function experimentSettings(settings: Settings, home: string, ownModel: boolean): SettingValues | undefined {
  const { experiment: name, subject, prompts } = settings;
  if (!name) return undefined;
  const experiment = readExperiment(home, name);
  if (ownModel && experiment.variants.some((variant) => 'model' in variant.settings)) {
    throw new ErrandError('input', `The experiment "${name}" chooses the model. Leave out your model object.`);
  }
  if (!subject) return undefined;
  const { settings: own, copies } = assign(experiment, subject);
  return variantOver({ settings: copies && !experiment.stopped ? { ...own, prompts: copies } : own }, prompts);
}
