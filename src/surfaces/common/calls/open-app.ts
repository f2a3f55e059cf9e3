import { z } from 'zod';
import { callsOver } from '../call.ts';
import type { Outcome } from '../driver.ts';

/** For the surfaces that run several apps. */
export const openApp = callsOver<{ openApp(name: string): Outcome }>()({
  name: 'open_app',
  does: 'switch-view',
  effect: 'leave',
  args: { name: z.string().trim().min(1) },
  run: (driver, { name }) => driver.openApp(name),
});
