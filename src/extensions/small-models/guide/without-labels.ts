import { type Action, parametersOf } from '../../../core/action.ts';
import { type Call, ControlReference, type Literal } from '../../../core/call.ts';
import { shortLabelsOf } from '../../../core/control-labels.ts';
import { referenceTo } from '../../../core/find-control.ts';
import type { Screen } from '../../../core/screen.ts';

/** The call with `control(…)` in place of each label, which is how journals and scripts keep it. */
export function withoutLabels(call: Call, actions: readonly Action[], screen: Screen): Call {
  const action = actions.find(({ name }) => name === call.name);
  const parameters = action ? parametersOf(action) : [];
  const resolve = (value: Literal, index: number): Literal => {
    if (typeof value !== 'string' || parameters[index]?.meaning?.kind !== 'control') return value;
    const [control] = [...shortLabelsOf(screen)].find(([, { text }]) => text === value) ?? [];
    return control ? referenceTo(screen, control) : new ControlReference('', value);
  };
  return { ...call, args: call.args.map(resolve) };
}
