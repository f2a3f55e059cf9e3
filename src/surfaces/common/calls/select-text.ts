import { z } from 'zod';
import { controlArgument } from '../../../core/action.ts';
import { callsOver } from '../call.ts';
import { holdsLines } from '../controls.ts';
import type { Outcome } from '../driver.ts';

/** For the surfaces that can place a selection. */
export const selectText = callsOver<{ selectText(id: number, words: string): Outcome }>()({
  name: 'select_text',
  does: 'select-text',
  effect: 'change',
  args: { id: controlArgument(holdsLines), words: z.string().min(1).max(10_000) },
  run: (driver, { id, words }) => driver.selectText(id, words),
});
