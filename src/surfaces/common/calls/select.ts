import { choiceArgument, controlArgument } from '../../../core/action.ts';
import { callsOver } from '../call.ts';
import type { ControlTest } from '../controls.ts';
import type { Outcome } from '../driver.ts';

/** For the surfaces that have drop-down lists. */
export const select = (fits: ControlTest) =>
  callsOver<{ select(id: number, option: string): Outcome }>()({
    name: 'select',
    does: 'choose',
    effect: 'change',
    args: {
      id: controlArgument(fits),
      option: choiceArgument((_, target) => (target?.moreOptions ? undefined : target?.options)),
    },
    run: (driver, { id, option }) => driver.select(id, option),
  });
