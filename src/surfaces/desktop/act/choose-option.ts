import type { Effect } from '../../../core/action.ts';
import { nearest } from '../../../util/nearest.ts';
import type { Outcome } from '../../common/driver.ts';
import { OPTIONS_SHOWN, type Widget } from '../backend.ts';
import type { Desktop } from '../desktop.ts';
import { effect, fault } from '../faults.ts';
import type { Snapshot } from '../see/snapshot.ts';
import { holdKeyboard, KEYS_AT_ONCE, pressKeys } from './keyboard.ts';
import { clickOn } from './pointer.ts';
import { MAX_TURNS, scrollAt, wheelPoint } from './scroll.ts';

const OPEN_MS = 2000;
const ROWS_PER_NOTCH = 3;

const bare = (name: string): string =>
  name
    .replace(/(?:…|\.\.\.)\s*$/, '')
    .trim()
    .toLowerCase();

function pick(options: string[], wanted: string): string | undefined {
  const starting = options.filter((option) => bare(option).startsWith(bare(wanted)));
  return (
    options.find((option) => option === wanted) ??
    starting.find((option) => bare(option) === bare(wanted)) ??
    (starting.length === 1 ? starting[0] : undefined)
  );
}

const unknown = (option: string, options: string[]) =>
  fault('no-such-option', { option, match: nearest(option, options), options: options.slice(0, OPTIONS_SHOWN) });

const popupItems = ({ listed }: Snapshot) => listed.filter(({ widget, kind }) => widget.floating && kind === 'control');

/** Walks an open list by keys, which works however long it is. */
async function walkTo(desktop: Desktop, index: number): Promise<void> {
  await pressKeys(desktop, 'Home');
  for (let step = 0; step < index; step++) {
    if (step % KEYS_AT_ONCE === 0) await holdKeyboard(desktop);
    await desktop.backend.input.press({ modifiers: [], key: 'ArrowDown' });
  }
  await pressKeys(desktop, 'Enter');
}

const opensList = ({ role }: Widget): boolean => ['combobox', 'menuitem'].includes(role);

/** Opens a list whose combobox tells neither its choices nor its choice, and reads both. It stays open. */
async function openList(desktop: Desktop, id: number): Promise<{ options: string[]; value: string | undefined }> {
  const { widget, ...rest } = await desktop.target(id);
  const { opener = widget } = widget;
  if (!widget.states.includes('expanded')) await clickOn(desktop, { ...rest, widget: opener, box: opener.bounds });
  if (!(await desktop.poll(OPEN_MS, async () => popupItems(await desktop.look()).length > 0))) {
    throw fault('no-options', { id });
  }
  const items = popupItems(desktop.snapshot).map((item) => item.widget);
  const list = desktop.snapshot.listed.find((item) => item.widget.floating && item.kind === 'scroller');
  const all = list && (await desktop.backend.access.options?.(list.widget.handle));
  return {
    options: all?.length ? all : items.map(({ name }) => name),
    value: items.find(({ states }) => states.includes('selected'))?.name,
  };
}

export async function readChoices(desktop: Desktop, id: number): ReturnType<typeof openList> {
  const choices = await openList(desktop, id);
  await pressKeys(desktop, 'Escape');
  return choices;
}

async function chooseUnseen(desktop: Desktop, id: number, wanted: string): Promise<Effect> {
  const { options } = await openList(desktop, id);
  const option = pick(options, wanted);
  if (option === undefined) {
    await pressKeys(desktop, 'Escape');
    throw unknown(wanted, options);
  }
  const shown = () => popupItems(desktop.snapshot).find(({ widget }) => widget.name === option);
  const list = desktop.snapshot.listed.find(({ widget, kind }) => widget.floating && kind === 'scroller');
  for (let turn = 0; list?.box && !shown() && turn < MAX_TURNS; turn++) {
    const items = popupItems(desktop.snapshot);
    const distance = options.indexOf(option) - options.lastIndexOf(items[items.length >> 1]?.widget.name ?? '');
    const notches = Math.ceil(Math.abs(distance) / ROWS_PER_NOTCH);
    await scrollAt(desktop, wheelPoint(desktop, list.box), distance < 0 ? 'up' : 'down', notches);
  }
  const item = shown();
  if (item) await clickOn(desktop, item);
  else await pressKeys(desktop, 'Escape');
  // The choice may have closed the dialog, or opened another.
  const now = desktop.find(id)?.widget;
  if (item && (!now || now.states.includes('disabled'))) return { changed: true };
  const value = now?.editable ? now.value : (await readChoices(desktop, id)).value;
  if (value !== option) throw fault('option-differs', { id, value: value ?? '' });
  return { says: now?.editable ? [] : [effect('chosen', { id, option })], changed: true };
}

/** Opens a drop-down list or a menu, and picks from it as a person would. */
export async function chooseOption(desktop: Desktop, id: number, wanted: string): Outcome {
  const target = await desktop.target(id);
  if (target.widget.opener) return chooseUnseen(desktop, id, wanted);
  const { handle, moreOptions, role, floating, children } = target.widget;
  const options = (moreOptions ? await desktop.backend.access.options?.(handle) : target.widget.options) ?? [];
  // A click on an item with no submenu would run it.
  if (!opensList(target.widget) || (floating && children.length === 0)) throw fault('no-options', { id });
  const known = pick(options, wanted);
  if (options.length > 0 && known === undefined) throw unknown(wanted, options);

  if (!children.some((child) => child.floating)) await clickOn(desktop, target);
  if (!(await desktop.poll(OPEN_MS, async () => popupItems(await desktop.look()).length > 0))) {
    throw fault('no-options', { id });
  }
  const items = popupItems(desktop.snapshot);
  const names = items.map(({ widget }) => widget.name);
  const option = known ?? pick(names, wanted);
  const item = items.find(({ widget }) => widget.name === option);
  if (item && !item.widget.states.includes('disabled')) await clickOn(desktop, item);
  else if (!item && known !== undefined) await walkTo(desktop, options.indexOf(known));
  else {
    await pressKeys(desktop, 'Escape');
    throw item ? fault('option-disabled', { option }) : unknown(wanted, names);
  }

  const now = desktop.snapshot.listed.find(({ widget }) => widget.key === target.widget.key)?.widget.value;
  if (role === 'combobox' && now && now !== option) throw fault('option-differs', { id, value: now });
  return undefined;
}
