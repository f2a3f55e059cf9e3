import { placeArgument } from '../../../core/action.ts';
import { callsOver } from '../call.ts';
import type { ControlTest } from '../controls.ts';
import type { Outcome, Place } from '../driver.ts';

/** For the surfaces that have a pointer. */
export const hover = (fits: ControlTest) =>
  callsOver<{ hover(place: Place): Outcome }>()({
    name: 'hover',
    does: 'hover',
    effect: 'read',
    args: { id: placeArgument(fits) },
    run: (driver, { id }) => driver.hover(id),
  });
