import type { Effect } from '../../../core/action.ts';
import { message } from '../../../core/message.ts';
import type { Point } from '../../../core/screen.ts';
import { fault } from '../faults.ts';
import { press, typeText } from '../keyboard.ts';
import type { Direction } from '../page/scrolling.ts';
import { clickAt, mouse } from '../pointer.ts';
import type { Tab } from '../tab.ts';
import { MAX_TEXT } from './typing.ts';

/** About three notches of a wheel. */
const MANY_TURNS = 1000;
const WHEEL = 360;

/** Nothing is selected first: on a canvas, that could select the whole drawing. */
export async function typeAt(tab: Tab, point: Point, typed: string): Promise<Effect> {
  if (typed.length > MAX_TEXT) throw fault('too-long', { limit: MAX_TEXT });
  await clickAt(tab, point);
  await (await tab.main()).call('nextFrame');
  await typeText(tab, typed.replace(/\r?\n$/, '').replace(/\r\n?/g, '\n'));
  if (typed.endsWith('\n')) await press(tab, 'Enter');
  return { says: [message('effects/typed-at-point')] };
}

/** Turns the wheel, which a map or a canvas listens for though it has nothing to scroll. */
export async function wheelAt(tab: Tab, point: Point, direction: Direction): Promise<void> {
  const delta = (less: Direction, more: Direction) => (direction === less ? -WHEEL : direction === more ? WHEEL : 0);
  const [deltaX, deltaY] = [delta('left', 'right'), delta('up', 'down') + delta('top', 'bottom') * MANY_TURNS];
  await mouse(tab, 'mouseMoved', point);
  await tab.answer(tab.session.send('Input.dispatchMouseEvent', { type: 'mouseWheel', ...point, deltaX, deltaY }));
  await (await tab.main()).call('nextFrame');
}
