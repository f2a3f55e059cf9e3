import type { Effect } from '../../../core/action.ts';
import { printScreen } from '../../../core/print-screen.ts';
import { shorten } from '../../../util/text.ts';
import { MATCH_CONTEXT, MATCHES_SHOWN, PART_LENGTH } from '../../common/text.ts';
import type { Widget } from '../backend.ts';
import type { Desktop } from '../desktop.ts';
import { effect, fault } from '../faults.ts';
import { type Listed, listWidgets } from '../see/list-widgets.ts';
import { sharesLine } from '../see/screen-nodes.ts';
import { sheetOf } from '../sheet/move-to-cell.ts';
import { findInSheet, readSheet } from '../sheet/read-sheet.ts';
import { withPlainBreaks } from './edit-text.ts';
import { findInDocument, patternOf, printPassages, readDocument } from './read-document.ts';
import { reveal } from './reveal.ts';

interface Whole {
  root: Widget;
  lines: Listed[][];
  cut: number;
}

const textOf = ({ widget, kind }: Listed): string =>
  kind === 'scroller' ? '' : [widget.name, widget.value].filter(Boolean).join(': ');

const isOffice = ({ snapshot }: Desktop): boolean => snapshot.listed.some(({ widget }) => widget.sheet || widget.flow);

const printLine = (line: Listed[]): string => line.map(textOf).filter(Boolean).join(' | ');

async function readWhole(desktop: Desktop, sought?: string): Promise<Whole> {
  const { window } = desktop.snapshot;
  if (!window) throw fault('no-window');
  const { root, cut, skipsList } = await desktop.backend.read(window, 'whole', sought);
  if (!root) throw fault('no-tree');
  if (skipsList) throw fault('list-too-long');
  const lines: Listed[][] = [];
  for (const item of listWidgets(root, window.bounds, 'whole')) {
    const line = lines.at(-1);
    if (line && sharesLine(line.at(-1), item)) line.push(item);
    else lines.push([item]);
  }
  return { root, lines, cut };
}

export async function wholeTextOf(desktop: Desktop, id: number): Promise<string> {
  const { widget } = desktop.control(id);
  if (widget.states.includes('password')) return '';
  // A cell's own text is its formula's result.
  if (widget.cell) return widget.value ?? '';
  const text = await desktop.backend.access.text(widget.handle);
  if (text === undefined) throw fault('gone', { id });
  return withPlainBreaks(text);
}

interface Reading {
  text: string;
  cut: number;
  /** How much of a word processor's document it is, if it is one. */
  body?: 'whole' | 'part';
}

async function readAll(desktop: Desktop): Promise<Reading> {
  const flow = await readDocument(desktop);
  if (flow) return { text: printPassages(flow.passages), cut: 0, body: flow.isWhole ? 'whole' : 'part' };
  const { lines, cut } = await readWhole(desktop);
  return { text: lines.map(printLine).filter(Boolean).join('\n'), cut };
}

/** Later parts come from the same reading as the first, as long as the screen stays the same. */
const readings = new WeakMap<Desktop, { screen: string; whole: Reading }>();

export async function readText(desktop: Desktop, part: number): Promise<Effect> {
  if (isOffice(desktop)) await desktop.refresh();
  const sheet = sheetOf(desktop)?.sheet;
  if (sheet) return readSheet(desktop, sheet, part);
  const [screen, last] = [printScreen(desktop.snapshot.screen), readings.get(desktop)];
  const reading = part > 1 && last?.screen === screen ? last : { screen, whole: await readAll(desktop) };
  readings.set(desktop, reading);
  const { text: whole, cut, body } = reading.whole;
  const parts = whole.match(new RegExp(`[^]{1,${PART_LENGTH}}(?:\\n|$)|[^]{1,${PART_LENGTH}}`, 'gu')) ?? [''];
  const text = parts[part - 1]?.trimEnd();
  if (text === undefined) throw fault('no-such-part', { parts: parts.length });
  return { says: [effect('read', { text, part, parts: parts.length, cut, body })] };
}

export async function findText(desktop: Desktop, text: string): Promise<Effect> {
  if (isOffice(desktop)) await desktop.refresh();
  const [sheet, flow] = [sheetOf(desktop)?.sheet, await readDocument(desktop)];
  const inside = sheet ? await findInSheet(desktop, sheet, text) : flow && (await findInDocument(desktop, flow, text));
  if (inside) return inside;
  const { root, lines, cut } = await readWhole(desktop, text);
  const source = patternOf(text);
  const [pattern, exact] = [new RegExp(source, 'gi'), new RegExp(`^${source}$`, 'i')];
  const matches = lines.flatMap((line) =>
    line.flatMap((item) => [...textOf(item).matchAll(pattern)].map(({ index }) => ({ line, item, index }))),
  );
  const best = matches.find(({ item }) => exact.test(item.widget.name)) ?? matches[0];
  if (!best) throw fault('not-found', { text, cut, within: sheet ? 'sheet' : flow && 'document' });

  const { widget } = best.item;
  const shown = await reveal(desktop, root, widget.key);
  const offset = widget.value?.search(pattern) ?? -1;
  if (shown && widget.role === 'textbox' && offset >= 0) {
    await desktop.backend.access.showText(shown.widget.handle, widget.value?.slice(0, offset) ?? '');
    await desktop.settle();
  }
  const quoted = [best, ...matches.filter((match) => match !== best)].slice(0, MATCHES_SHOWN).map((match) => {
    const line = printLine(match.line);
    const start = Math.max(0, match.index - MATCH_CONTEXT);
    const around = line.length > 2 * MATCH_CONTEXT ? textOf(match.item).slice(start) : line;
    return shorten(around, 2 * MATCH_CONTEXT + text.length);
  });
  return {
    says: [
      effect('found', {
        matches: quoted,
        count: matches.length,
        partial: cut > 0,
        inView: Boolean(shown),
      }),
    ],
  };
}
