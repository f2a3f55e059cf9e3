import { defineCall } from '../call.ts';
import type { Traits } from '../driver.ts';

export const back = ({ offers }: Traits) =>
  defineCall({
    name: 'back',
    does: 'switch-view',
    effect: 'leave',
    args: {},
    offered: offers?.back,
    run: (driver) => driver.back(),
  });
