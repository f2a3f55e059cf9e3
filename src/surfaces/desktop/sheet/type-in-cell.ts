import type { Effect } from '../../../core/action.ts';
import { pressChord } from '../act/keyboard.ts';
import type { Desktop } from '../desktop.ts';
import { effect, fault } from '../faults.ts';
import { moveToCell, sheetOf } from './move-to-cell.ts';
import { addressOf, type CellPlace, type Sheet } from './sheet.ts';

const EDITOR_MS = 3000;

const tidy = (formula: string): string => formula.replace(/\s/g, '').replaceAll(';', ',').toUpperCase();

/** Whether a cell holds what was typed, in the program's own spelling of a formula or a number. */
function isSame(typed: string, entry: string, shown: string): boolean {
  if (typed.startsWith('=')) return tidy(typed) === tidy(entry);
  const isNumber = /^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/.test(typed) && entry !== '' && Number(typed) === Number(entry);
  return isNumber || [entry, shown, `'${shown}`].includes(typed);
}

async function press(desktop: Desktop, key: string, untilEditing: boolean): Promise<Sheet | undefined> {
  await pressChord(desktop, { modifiers: [], key });
  return desktop.poll(EDITOR_MS, async () => {
    await desktop.look();
    const sheet = sheetOf(desktop)?.sheet;
    return Boolean(sheet?.editor) === untilEditing && sheet;
  });
}

/** Keys would go through AutoCorrect and be completed from the cells above, so the text is set in the cell's editor. */
async function enter(desktop: Desktop, address: string, text: string): Promise<Sheet | undefined> {
  const { access } = desktop.backend;
  const editor = (await press(desktop, 'Space', true))?.editor;
  if (!editor) throw fault('cell-locked', { address });
  if (editor.address !== address || !(await access.setText(editor.handle, text))) {
    await press(desktop, 'Escape', false);
    throw fault('cell-locked', { address });
  }
  // AutoCorrect leaves a selected text alone.
  const line = (await access.text(editor.handle)) ?? '';
  await access.select(editor.handle, line, 0, line.length);
  return press(desktop, 'Enter', false);
}

/** Enters a value or a formula, and reads it back. The cursor stays on the cell, unless Enter is asked for. */
export async function typeInCell(
  desktop: Desktop,
  { sheet, place }: { sheet: Sheet; place: CellPlace },
  typing: { text: string; enter: boolean },
  append: boolean,
): Promise<Effect> {
  const address = addressOf(place);
  const isOpen = sheet.editor?.address === address;
  const unsaved = isOpen ? sheet.entry : undefined;
  const ready = (isOpen && (await press(desktop, 'Escape', false))) || sheet;
  const { widget } = await moveToCell(desktop, ready, place);
  const text = (append ? (unsaved ?? widget.value ?? '') : '') + typing.text;
  const after = await (text === '' ? press(desktop, 'Delete', false) : enter(desktop, address, text));
  if (!after) throw fault('cell-locked', { address });

  const entry = (await moveToCell(desktop, after, place)).widget.value ?? '';
  const shown = (await after.cell(place))?.text ?? '';
  // With no formula bar, only a formula's result can be read.
  const isUnseen = after.entry === undefined && text.startsWith('=');
  if (!isUnseen && !isSame(text, entry, shown)) throw fault('cell-differs', { address, entry });
  if (typing.enter) await pressChord(desktop, { modifiers: [], key: 'Enter' });
  await desktop.settle();
  return { says: shown === text ? [] : [effect('cell-shows', { address, shown })] };
}
