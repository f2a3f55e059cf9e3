import { placeArgument } from '../../../core/action.ts';
import { defineCall } from '../call.ts';
import type { Traits } from '../driver.ts';

export const click = ({ fits }: Traits) =>
  defineCall({
    name: 'click',
    does: 'activate',
    effect: 'change',
    args: { id: placeArgument(fits.click) },
    run: (driver, { id }) => driver.click(id),
  });
