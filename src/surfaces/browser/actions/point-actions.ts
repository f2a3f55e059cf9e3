import type { Effect } from '../../../core/action.ts';
import { message } from '../../../core/message.ts';
import type { Point } from '../../../core/screen.ts';
import { type Direction, isStep, isVertical, signOf } from '../../common/directions.ts';
import { parseTyping } from '../../common/text.ts';
import { fault } from '../faults.ts';
import { press, typeText } from '../keyboard.ts';
import { clickAt, mouse } from '../pointer.ts';
import type { Tab } from '../tab.ts';
import { MAX_TEXT } from './typing.ts';

const MANY_TURNS = 1000;
/** About three notches of a wheel. */
const WHEEL = 360;

/** Nothing is selected first: on a canvas, that could select the whole drawing. */
export async function typeAt(tab: Tab, point: Point, typed: string): Promise<Effect> {
  if (typed.length > MAX_TEXT) throw fault('too-long', { limit: MAX_TEXT });
  await clickAt(tab, point);
  await (await tab.main()).call('nextFrame');
  const { text, enter } = parseTyping(typed);
  await typeText(tab, text);
  if (enter) await press(tab, 'Enter');
  return { says: [message('effects/typed-at-point')] };
}

/** Turns the wheel, which a map or a canvas listens for though it has nothing to scroll. */
export async function wheelAt(tab: Tab, point: Point, direction: Direction): Promise<void> {
  const delta = signOf(direction) * WHEEL * (isStep(direction) ? 1 : MANY_TURNS);
  const [deltaX, deltaY] = isVertical(direction) ? [0, delta] : [delta, 0];
  await mouse(tab, 'mouseMoved', point);
  await tab.answer(tab.session.send('Input.dispatchMouseEvent', { type: 'mouseWheel', ...point, deltaX, deltaY }));
  await (await tab.main()).call('nextFrame');
}
