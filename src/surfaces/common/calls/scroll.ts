import { z } from 'zod';
import { placeArgument } from '../../../core/action.ts';
import type { Control } from '../../../core/screen.ts';
import { defineCall } from '../call.ts';
import { isScrollable } from '../controls.ts';
import { DIRECTIONS, type Direction, isVertical } from '../directions.ts';
import type { Traits } from '../driver.ts';

/** A swipe moves a slider. Sideways, it also moves whatever else does not scroll, such as a row that it dismisses. */
function movesControl({ direction, id }: Record<string, unknown>, target: Control | undefined): boolean {
  if (id === undefined) return false;
  // It may be a slider that is out of view.
  if (typeof id === 'number' && !target) return true;
  return target?.role === 'slider' || (!isVertical(direction as Direction) && !(target && isScrollable(target)));
}

export const scroll = ({ fits, offers, swipes }: Traits) =>
  defineCall({
    name: 'scroll',
    does: 'scroll',
    effect: 'read',
    effectOf: (args, target) => (swipes && movesControl(args, target) ? 'change' : 'read'),
    args: { direction: z.enum(DIRECTIONS), id: placeArgument(fits.scroll).optional() },
    offered: offers?.scroll,
    run: (driver, { direction, id }) => driver.scroll(direction, id),
  });
