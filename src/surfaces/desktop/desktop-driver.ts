import { controlById } from '../../core/find-control.ts';
import type { Screen } from '../../core/screen.ts';
import type { Click, Driver, Outcome, Place } from '../common/driver.ts';
import { chooseOption } from './act/choose-option.ts';
import { selectText } from './act/edit-text.ts';
import { inspect } from './act/inspect.ts';
import { goBack, pressKeys } from './act/keyboard.ts';
import { clickAt, clickOn, dragBetween, hoverAt, surePointOn } from './act/pointer.ts';
import { findText, readText } from './act/read-and-find.ts';
import { scroll } from './act/scroll.ts';
import { typeText, writeText } from './act/type-text.ts';
import { openApp, openFile, switchWindow } from './act/windows.ts';
import type { Desktop } from './desktop.ts';
import { moveToCell, scrollToCell } from './sheet/move-to-cell.ts';

export interface DesktopDriver extends Driver {
  select(id: number, option: string): Outcome;
  hover(place: Place): Outcome;
  clickWith(click: Click, place: Place): Outcome;
  selectText(id: number, words: string): Outcome;
  write(text: string): Outcome;
  openApp(name: string): Outcome;
  openFile(path: string): Outcome;
  switchWindow(title: string): Outcome;
}

/** `screen` is the redacted one on which the call is made. */
export function desktopDriver(desktop: Desktop, screen: Screen): DesktopDriver {
  async function pointOf(place: Place) {
    if (typeof place !== 'number') return place;
    const { cell } = (await desktop.target(place)).widget;
    if (cell) await scrollToCell(desktop, cell.place);
    return surePointOn(desktop, desktop.control(place));
  }
  async function click(id: number): Outcome {
    const target = await desktop.target(id);
    const { cell } = target.widget;
    if (!cell) return clickOn(desktop, target);
    // While a formula is being written, a click puts the cell's address into it.
    if (cell.sheet.editor) return clickAt(desktop, await pointOf(id));
    await moveToCell(desktop, cell.sheet, cell.place);
    return undefined;
  }
  return {
    click: async (place, held) =>
      typeof place === 'number' && held.length === 0 ? click(place) : clickAt(desktop, await pointOf(place), { held }),
    type: (place, text, append) => typeText(desktop, place, text, append),
    write: (text) => writeText(desktop, text),
    selectText(id, words) {
      const { name, value } = controlById(screen, id) ?? {};
      return selectText(desktop, id, words, /\[secret:\w+\]/.test(`${name} ${value}`));
    },
    inspect: (id) => inspect(desktop, id, screen),
    press: (keys, id) => pressKeys(desktop, keys, id),
    scroll: (direction, place) => scroll(desktop, direction, place),
    drag: async (from, to) =>
      dragBetween(
        desktop,
        await pointOf(from),
        typeof to === 'number' ? await surePointOn(desktop, desktop.control(to)) : to,
      ),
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
    openFile: (path) => openFile(desktop, path),
    switchWindow: (title) => switchWindow(desktop, title),
  };
}
