import { holds, type Point } from '../../../core/screen.ts';
import { shorten } from '../../../util/text.ts';
import { fault } from '../faults.ts';
import type { Phone } from '../phone.ts';

/** Android counts a touch as held after 400 ms, or after 1 s with its "medium" setting. */
const HOLD_MS = 1100;
const DRAG_MS = 1500;

/** Runs `input`. False if this version of Android lacks the command, which older ones say with exit code 0. */
async function tryInput(phone: Phone, words: string): Promise<boolean> {
  const { stdout, stderr, code } = await phone.send(`input ${words}`);
  const output = stderr + stdout;
  if (/INJECT_EVENTS|SecurityException/.test(output)) throw fault('input-forbidden');
  if (/Unknown command|^Usage: input/im.test(output)) return false;
  if (code === 0 && !/Exception|^Error/m.test(output)) return true;
  throw fault('input-failed', { output: shorten(output.trim(), 200) });
}

export async function input(phone: Phone, words: string): Promise<void> {
  if (!(await tryInput(phone, words))) throw fault('unsupported');
}

async function coordinates(phone: Phone, ...points: Point[]): Promise<string> {
  const display = await phone.display();
  const outside = display && points.find((point) => !holds(display, point));
  if (display && outside) {
    const { width, height } = display;
    throw fault('outside-screen', { x: outside.x, y: outside.y, width, height });
  }
  return points.map(({ x, y }) => `${Math.floor(x)} ${Math.floor(y)}`).join(' ');
}

export async function tap(phone: Phone, point: Point): Promise<void> {
  await input(phone, `tap ${await coordinates(phone, point)}`);
}

export async function swipe(phone: Phone, from: Point, to: Point, ms: number): Promise<void> {
  await input(phone, `swipe ${await coordinates(phone, from, to)} ${ms}`);
}

export const hold = (phone: Phone, point: Point): Promise<void> => swipe(phone, point, point, HOLD_MS);

/** Holds, moves and lets go. Without `draganddrop`, a slow swipe moves what needs no hold. */
export async function drag(phone: Phone, from: Point, to: Point): Promise<void> {
  const dropped = await tryInput(phone, `draganddrop ${await coordinates(phone, from, to)} ${DRAG_MS}`);
  if (!dropped) await swipe(phone, from, to, DRAG_MS);
}
