import { z } from 'zod';
import { focusedControl } from '../../../core/focused-control.ts';
import { callsOver } from '../call.ts';
import type { Outcome } from '../driver.ts';

/** For the surfaces that can tell where the caret is. */
export const write = callsOver<{ write(text: string): Outcome }>()({
  name: 'write',
  does: 'enter-text',
  effect: 'change',
  args: { text: z.string() },
  offered: (screen) => Boolean(focusedControl(screen)?.value),
  run: (driver, { text }) => driver.write(text),
});
