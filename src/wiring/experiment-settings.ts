import type { SettingValues } from '../config/setting-source.ts';
import type { Settings } from '../config/settings.ts';
import { variantOver } from '../config/variant.ts';
import { assign, readExperiment } from '../runs/experiments.ts';

/** What a live experiment changes for this subject, if there is one. */
export function experimentSettings({ experiment, subject, prompts }: Settings, home: string): SettingValues | undefined {
  const definition = experiment ? readExperiment(home, experiment) : undefined;
  return definition && subject ? variantOver(assign(definition, subject), prompts) : undefined;
}
