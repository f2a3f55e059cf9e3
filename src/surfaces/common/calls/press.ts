import { z } from 'zod';
import { choiceArgument, controlArgument } from '../../../core/action.ts';
import { defineCall } from '../call.ts';
import { isEnabled } from '../controls.ts';
import type { Traits } from '../driver.ts';
import { normalizeKeys } from '../keys.ts';

export const press = ({ keyboard }: Traits) =>
  defineCall({
    name: 'press',
    does: 'send-keys',
    effect: 'change',
    args: {
      // Guards read this argument, so they get one spelling of each key, whichever the call used.
      keys: choiceArgument(
        () => keyboard.suggested,
        z.string().overwrite((keys) => normalizeKeys(keys, keyboard)),
      ),
      id: controlArgument(isEnabled).optional(),
    },
    run: (driver, { keys, id }) => driver.press(keys, id),
  });
