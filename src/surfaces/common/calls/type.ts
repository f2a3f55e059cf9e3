import { z } from 'zod';
import { placeArgument, switchArgument } from '../../../core/action.ts';
import { fieldOrPoint } from '../../../core/find-control.ts';
import { defineCall } from '../call.ts';
import { holdsLines } from '../controls.ts';
import type { Traits } from '../driver.ts';

export const type = ({ fits }: Traits) =>
  defineCall({
    name: 'type',
    does: 'enter-text',
    effect: 'change',
    args: { id: placeArgument(fits.type), text: z.string(), append: switchArgument(holdsLines).optional() },
    run: (driver, { id, text, append = false }, screen) => driver.type(fieldOrPoint(screen, id), text, append),
  });
