import { z } from 'zod';
import {
  type Action,
  choiceArgument,
  controlArgument,
  type Effect,
  type EffectClass,
  type Interaction,
  placeArgument,
} from '../../core/action.ts';
import { fieldOrPoint } from '../../core/find-control.ts';
import { type Control, hasState, isControl, type Point, type Screen } from '../../core/screen.ts';
import { chooseOption } from './act/choose-option.ts';
import { goBack, pressKeys } from './act/keyboard.ts';
import { clickAt, clickOn, dragBetween, hoverAt, pointOn } from './act/pointer.ts';
import { findText, readText } from './act/read-and-find.ts';
import { scroll, scrollAt } from './act/scroll.ts';
import { typeText } from './act/type-text.ts';
import { openApp, switchWindow } from './act/windows.ts';
import type { Driver } from './driver.ts';
import { otherWindowsOn } from './see/other-windows.ts';

const LONGEST_WAIT = 60;

type Fits = (control: Control) => boolean;

const enabled: Fits = (control) => !hasState(control, 'disabled');
const takesText: Fits = (control) => enabled(control) && control.editable === true;
const hasOptions: Fits = (control) => enabled(control) && control.role === 'combobox';
const scrolls: Fits = (control) => hasState(control, 'scrollable');
const some = (fits: Fits) => (screen: Screen) => screen.nodes.some((node) => isControl(node) && fits(node));
const inWindow = (screen: Screen): boolean => screen.location !== '';

export function desktopActions(driver: () => Driver): Action[] {
  function action<Shape extends z.ZodRawShape>(
    [name, does, effect, offered]: [string, Interaction, EffectClass, Action['offered']?],
    shape: Shape,
    call: (args: z.output<z.ZodObject<Shape>>, screen: Screen) => Promise<Effect | undefined>,
  ): Action<z.ZodObject<Shape>> {
    return {
      name,
      does,
      effect,
      offered,
      args: z.object(shape),
      run: (args, { signal, screen }) => driver().perform(() => call(args, screen), signal),
    };
  }
  const pointOf = async (id: number | Point) =>
    typeof id === 'number' ? pointOn(driver(), await driver().target(id)) : id;
  const control = { id: placeArgument(enabled) };
  const words = z.string().trim().min(1);

  return [
    action(['click', 'activate', 'change', some(enabled)], control, async ({ id }) =>
      typeof id === 'number' ? clickOn(driver(), await driver().target(id)) : clickAt(driver(), id),
    ),
    action(
      ['type', 'enter-text', 'change', some(takesText)],
      { id: placeArgument(takesText), text: z.string() },
      ({ id, text }, screen) => typeText(driver(), fieldOrPoint(screen, id), text),
    ),
    action(
      ['press', 'send-keys', 'change'],
      { keys: z.string().min(1), id: controlArgument(enabled).optional() },
      ({ keys, id }) => pressKeys(driver(), keys, id),
    ),
    action(
      ['scroll', 'scroll', 'read', inWindow],
      { direction: z.enum(['up', 'down', 'left', 'right']), id: placeArgument(scrolls).optional() },
      ({ direction, id }) =>
        typeof id === 'object' ? scrollAt(driver(), id, direction) : scroll(driver(), direction, id),
    ),
    action(['drag', 'drag', 'change', some(enabled)], { ...control, to_id: control.id }, async ({ id, to_id }) =>
      dragBetween(
        driver(),
        await pointOf(id),
        typeof to_id === 'number' ? pointOn(driver(), driver().control(to_id)) : to_id,
      ),
    ),
    action(['wait', 'wait', 'read'], { seconds: z.number().min(0).max(LONGEST_WAIT) }, async ({ seconds }) => {
      await driver().pause(seconds * 1000);
      await driver().look();
      return undefined;
    }),
    action(['back', 'switch-view', 'leave', inWindow], {}, () => goBack(driver())),
    action(['find', 'search', 'read', inWindow], { text: words }, ({ text }) => findText(driver(), text)),
    action(['read', 'report', 'read', inWindow], { part: z.number().int().min(1).optional() }, ({ part = 1 }) =>
      readText(driver(), part),
    ),
    action(['open_app', 'switch-view', 'leave'], { name: words }, ({ name }) => openApp(driver(), name)),
    action(
      ['switch_window', 'switch-view', 'leave', (screen) => otherWindowsOn(screen).length > 0],
      { title: choiceArgument(otherWindowsOn) },
      ({ title }) => switchWindow(driver(), title),
    ),
    action(['double_click', 'gesture', 'change', some(enabled)], control, async ({ id }) =>
      clickAt(driver(), await pointOf(id), { count: 2 }),
    ),
    action(['right_click', 'gesture', 'change', some(enabled)], control, async ({ id }) =>
      clickAt(driver(), await pointOf(id), { button: 'right' }),
    ),
    action(
      ['select', 'choose', 'change', some(hasOptions)],
      {
        id: controlArgument(hasOptions),
        option: choiceArgument((_, target) => (target?.moreOptions ? undefined : target?.options)),
      },
      ({ id, option }) => chooseOption(driver(), id, option),
    ),
    action(['hover', 'hover', 'read', some(enabled)], control, async ({ id }) => hoverAt(driver(), await pointOf(id))),
  ];
}
