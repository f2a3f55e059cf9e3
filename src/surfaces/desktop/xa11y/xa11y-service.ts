import { App, type Element, inputSim, ShellSurface, screenshot } from '@crowecawcaw/xa11y';
import type { Raster } from '../../../core/raster.ts';
import type { Bounds, Point } from '../../../core/screen.ts';
import type { Chord, DesktopWindow, Scope } from '../backend.ts';
import { wheelTurn } from './platform-quirks.ts';
import { type Reading, readTree } from './xa11y-tree.ts';

const windows = new Map<string, { app: App; element: Element }>();
const elements = new Map<string, Element>();

const pair = ({ x, y }: Point): number[] => [x, y];

/** Whether the element did it. One that does not offer an action throws. */
const attempt = async (handle: string, action: (element: Element) => Promise<void>): Promise<boolean> => {
  const element = elements.get(handle);
  return element
    ? action(element).then(
        () => true,
        () => false,
      )
    : false;
};

async function windowsOf(app: App): Promise<DesktopWindow[]> {
  const found = (await app.children().catch(() => [])).filter((child) => child.visible || child.minimized);
  return found.flatMap((element, index) => {
    const { bounds, name, active, role, modal, stableId } = element;
    if (!bounds || role.startsWith('menu') || role === 'tooltip' || (!name && role === 'window' && !active)) return [];
    const key = `${app.pid}:${stableId ?? index}`;
    windows.set(key, { app, element });
    const [title, program, dialog] = [
      name ?? '',
      app.name.toLowerCase(),
      modal || role === 'dialog' || role === 'alert',
    ];
    return [{ key, title, program, aliases: [], pid: app.pid ?? undefined, bounds, active, dialog }];
  });
}

/** The program's context menus and, on macOS, its part of the menu bar. */
async function menusOf(app: App, window: Element): Promise<Element[]> {
  const isPopup = ({ role, name, active }: Element) =>
    role.startsWith('menu') || (role === 'window' && !name && !active);
  const own = (await app.children()).filter(isPopup);
  if (process.platform !== 'darwin' || !window.active || own.some(({ role }) => role === 'menu_bar')) return own;
  const bars = (await ShellSurface.list()).filter(({ kind, pid }) => kind === 'menu_bar' && pid === app.pid);
  return [...own, ...bars.map((bar) => bar.asElement())];
}

/** What the child process does for its parent. An element is a snapshot, so nothing is read from a kept one. */
export const service = {
  async check(): Promise<void> {
    await App.list();
    inputSim();
  },
  async windows(): Promise<DesktopWindow[]> {
    const all = (await Promise.all((await App.list()).map(windowsOf))).flat();
    return all.reverse().sort((a, b) => Number(b.active) - Number(a.active));
  },
  async read(key: string, scope: Scope, skipped: string[]): Promise<Reading> {
    // This process may have taken the place of the one that listed the window.
    if (!windows.has(key)) await service.windows();
    const found = windows.get(key);
    if (!found) return { cut: 0 };
    elements.clear();
    return readTree(found.element, await menusOf(found.app, found.element), key, scope, elements, skipped);
  },
  raise: async (key: string): Promise<void> =>
    windows
      .get(key)
      ?.element.activate()
      .catch(() => {}),
  async capture(region: Bounds): Promise<Raster> {
    // The display's scale is whatever the picture's size says it is.
    const shot = await screenshot({ region });
    const { width, height, pixels } =
      shot.width === region.width && shot.height === region.height ? shot : shot.resize(region.width, region.height);
    return { width, height, data: pixels };
  },
  invoke: (handle: string) => attempt(handle, (element) => element.press()),
  focus: (handle: string) => attempt(handle, (element) => element.focus()),
  setText: (handle: string, text: string) => attempt(handle, (element) => element.setValue(text)),
  setNumber: (handle: string, value: number) => attempt(handle, (element) => element.setNumericValue(value)),
  showText: (handle: string, offset: number) => attempt(handle, (element) => element.selectText(offset, offset)),
  select: (handle: string, start: number, end: number) => attempt(handle, (element) => element.selectText(start, end)),
  async text(handle: string): Promise<string | undefined> {
    const old = elements.get(handle);
    const siblings = (await (await old?.parent())?.children()) ?? [];
    const same = ({ stableId, role, bounds }: Element) =>
      role === old?.role && stableId === old.stableId && bounds?.x === old.bounds?.x && bounds?.y === old.bounds?.y;
    const fresh = siblings.find(same);
    return fresh && (fresh.value ?? '');
  },
  move: (point: Point) => inputSim().moveTo(pair(point)),
  click: (point: Point, button: 'left' | 'right', count: number, held: string[]) =>
    inputSim().click(pair(point), { button, count, held }),
  drag: (from: Point, to: Point) => inputSim().drag(pair(from), pair(to), { duration: 500 }),
  wheel: (point: Point, across: number, down: number) => inputSim().scroll(pair(point), ...wheelTurn(across, down)),
  press({ modifiers, key }: Chord): Promise<void> {
    const capital = /^[A-Z]$/.test(key);
    return inputSim().chord(capital ? key.toLowerCase() : key, capital ? [...modifiers, 'Shift'] : modifiers);
  },
  type: (text: string) => inputSim().typeText(text),
};

export type Service = typeof service;
