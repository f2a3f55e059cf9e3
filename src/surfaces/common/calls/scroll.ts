import { z } from 'zod';
import { placeArgument } from '../../../core/action.ts';
import { defineCall } from '../call.ts';
import { DIRECTIONS } from '../directions.ts';
import type { Traits } from '../driver.ts';

export const scroll = ({ fits, offers, swipes }: Traits) =>
  defineCall({
    name: 'scroll',
    does: 'scroll',
    effect: swipes ? 'change' : 'read',
    args: { direction: z.enum(DIRECTIONS), id: placeArgument(fits.scroll).optional() },
    offered: offers?.scroll,
    run: (driver, { direction, id }) => driver.scroll(direction, id),
  });
