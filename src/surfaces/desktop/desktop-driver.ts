import type { Click, Driver, Outcome, Place } from '../common/driver.ts';
import { chooseOption } from './act/choose-option.ts';
import { inspect } from './act/inspect.ts';
import { goBack, pressKeys } from './act/keyboard.ts';
import { clickAt, clickOn, dragBetween, hoverAt, pointOn } from './act/pointer.ts';
import { findText, readText } from './act/read-and-find.ts';
import { scroll } from './act/scroll.ts';
import { typeText } from './act/type-text.ts';
import { openApp, switchWindow } from './act/windows.ts';
import type { Desktop } from './desktop.ts';

export interface DesktopDriver extends Driver {
  select(id: number, option: string): Outcome;
  hover(place: Place): Outcome;
  clickWith(click: Click, place: Place): Outcome;
  openApp(name: string): Outcome;
  switchWindow(title: string): Outcome;
}

export function desktopDriver(desktop: Desktop): DesktopDriver {
  const pointOf = async (place: Place) =>
    typeof place === 'number' ? pointOn(desktop, await desktop.target(place)) : place;
  return {
    click: async (place, held) =>
      typeof place === 'number' && held.length === 0
        ? clickOn(desktop, await desktop.target(place))
        : clickAt(desktop, await pointOf(place), { held }),
    type: (place, text, append) => typeText(desktop, place, text, append),
    inspect: (id, screen) => inspect(desktop, id, screen),
    press: (keys, id) => pressKeys(desktop, keys, id),
    scroll: (direction, place) => scroll(desktop, direction, place),
    drag: async (from, to) =>
      dragBetween(desktop, await pointOf(from), typeof to === 'number' ? pointOn(desktop, desktop.control(to)) : to),
    async wait(ms) {
      await desktop.pause(ms);
      await desktop.look();
      return undefined;
    },
    back: () => goBack(desktop),
    find: (text) => findText(desktop, text),
    read: (part) => readText(desktop, part),
    select: (id, option) => chooseOption(desktop, id, option),
    hover: async (place) => hoverAt(desktop, await pointOf(place)),
    clickWith: async (click, place) => clickAt(desktop, await pointOf(place), click),
    openApp: (name) => openApp(desktop, name),
    switchWindow: (title) => switchWindow(desktop, title),
  };
}
