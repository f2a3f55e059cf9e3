import { placeArgument } from '../../../core/action.ts';
import { defineCall } from '../call.ts';
import type { Traits } from '../driver.ts';

export const drag = ({ fits }: Traits) =>
  defineCall({
    name: 'drag',
    does: 'drag',
    effect: 'change',
    args: { id: placeArgument(fits.drag), to_id: placeArgument() },
    run: (driver, { id, to_id }) => driver.drag(id, to_id),
  });
