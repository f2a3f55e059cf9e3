import { roleBinder, takesHouseRules } from '../agent/bind-role.ts';
import { Meter } from '../agent/meter.ts';
import { mapText } from '../core/message.ts';
import type { RoleBinder } from '../core/role.ts';
import { rulesInForce } from '../extensions/behaviour/rules-in-force.ts';
import type { Prompts } from '../prompts/prompts.ts';
import type { Resources, Setup } from './resources.ts';

/** For a command that asks a model something without starting a run. Nothing is journalled. */
export function rolesOutsideRuns(resources: Resources, setup: Setup, prompts: Prompts): RoleBinder {
  const { settings, environment, options } = setup;
  const meter = new Meter(settings);
  return (role) => async (input, signal) => {
    const hide = takesHouseRules(prompts, role.name) ? await setup.openRedactor() : (text: string) => text;
    return roleBinder({
      prompts,
      rules: () => mapText(rulesInForce({ places: environment.places, settings, prompts }, settings), hide),
      settings: mapText({ note: settings.note, language: settings.language }, hide),
      modelFor: (name) => resources.modelFor(setup, name),
      meter,
      emit() {},
      signal: options.signal ?? resources.closed,
    })(role)(input, signal);
  };
}
