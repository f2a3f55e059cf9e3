import { placeArgument } from '../../../core/action.ts';
import { callsOver } from '../call.ts';
import type { ControlTest } from '../controls.ts';
import type { Click, Outcome, Place } from '../driver.ts';

const gesture = (name: string, click: Click) => (fits: ControlTest) =>
  callsOver<{ clickWith(click: Click, place: Place): Outcome }>()({
    name,
    does: 'gesture',
    effect: 'change',
    args: { id: placeArgument(fits) },
    run: (driver, { id }) => driver.clickWith(click, id),
  });

/** For the surfaces that have a mouse. */
export const doubleClick = gesture('double_click', { count: 2 });
export const rightClick = gesture('right_click', { button: 'right' });
