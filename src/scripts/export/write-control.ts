import { ControlReference } from '../../core/call.ts';
import type { Target } from '../../core/events.ts';
import { controlById, controlsNamed, isLike } from '../../core/find-control.ts';
import { isSearch } from '../../core/is-search.ts';
import { findExactly } from '../../core/lasting-reference.ts';
import { wholly } from '../../core/page-text.ts';
import { type Control, type Screen, type ScreenNode, screenLines } from '../../core/screen.ts';
import { cellCount, TABLE_CELLS } from '../../extensions/common/page/wording.ts';
import { fold, isFigure } from '../../util/text.ts';
import { holdsValue, isInRecord, linesAround } from '../page/records.ts';
import { findTargets } from '../play/find-target.ts';
import { pythonString } from '../script/python-literal.ts';
import { joined, type Stand } from './names.ts';
import type { Step } from './recorded-steps.ts';
import type { ScriptWriter } from './script-writer.ts';

const IN_BRACKETS = /(?<=[([]\s?)\d[\d,.]*k?\+?(?=\s?[)\]])/g;
const BARE_COUNT = /(?<=^|\s)\d{1,4}(?:[.,]\dk)?\+?(?=\s|$)/g;

/** A text that tells a control's record. `written` is it as Python. */
interface Anchor {
  text: string;
  written: string;
}

const means = (screen: Screen, control: Control, near: string): boolean => {
  const [only, other] = findTargets(screen, new ControlReference(control.role, control.name, near));
  return only === control && !other;
};

/** What stands around a value belongs to one record, such as its address in brackets, and so may be anything. */
function aroundValue(text: string, stand: Stand): (string | Stand)[] {
  const { index = 0, 0: found = '' } = wholly(stand.value, 'i').exec(text) ?? {};
  const [before, after] = [text.slice(0, index), text.slice(index + found.length)];
  const [, lead = '', opener = ''] = /^(.*?)(\s*[^\p{L}\p{N}\s]+\s*)$/u.exec(before) ?? [];
  const [, closer = '', rest = ''] = /^(\s*[^\p{L}\p{N}\s]+\s*)(.*)$/u.exec(after) ?? [];
  // One word of a name was searched for, and the other words are the record's.
  const isPart = !/\s/.test(stand.value) && /^(\p{Lu}\p{L}+ ?){2,3}$/u.test(text);
  const open = (side: string, mark: string) => (isPart && side ? mark : side);
  const parts = [lead ? `{}${opener}` : open(before, '{} '), stand, rest ? `${closer}{}` : open(after, ' {}')];
  return parts.filter((part) => part !== '');
}

/** The text by which a control is tied to the variable that led to it: in its row or, after a search, just above it. */
export function anchorOf(control: Control, screen: Screen, writer: ScriptWriter): Anchor | undefined {
  if (isSearch(control)) return undefined;
  const [own = [], ...above] = linesAround(control, screen);
  const places: [ScreenNode[], Stand[]][] = [
    [own, writer.telling],
    [control.editable || control.role === 'combobox' ? [] : above.flat(), writer.keys],
  ];
  for (const [nodes, stands] of places) {
    const pairs = nodes.flatMap((node) => stands.map((stand) => ({ node, stand })));
    const fitting = pairs.filter(
      ({ node, stand }) =>
        node !== control &&
        !node.editable &&
        holdsValue(node.name, stand.value, false) &&
        means(screen, control, node.name),
    );
    const exact = fitting.find(({ node, stand }) => fold(node.name) === fold(stand.value));
    if (exact) return { text: exact.node.name, written: exact.stand.name };
    const part = fitting.find(({ node, stand }) => nodes === own || holdsValue(node.name, stand.value, true));
    if (part) return { text: part.node.name, written: joined(aroundValue(part.node.name, part.stand)) };
  }
  return undefined;
}

/** The heading of the column in which a text stands. */
export function columnOf(text: string, { nodes }: Screen): string | undefined {
  const lines = screenLines(nodes);
  const cellOf = (line: ScreenNode[], at: number) => cellCount(line.slice(0, at + 1));
  const row = lines.findIndex((line) => cellCount(line) > 1 && line.some(({ name }) => fold(name) === fold(text)));
  const line = lines[row] ?? [];
  const cell = cellOf(
    line,
    line.findIndex(({ name }) => fold(name) === fold(text)),
  );
  let top = row;
  while (top > 0 && [0, 1].includes(cellCount(line) - cellCount(lines[top - 1])) && cellCount(lines[top - 1]) > 1)
    top--;
  const header = top < row ? (lines[top] ?? []) : [];
  const isHeader = !header.some(
    ({ role, name }) => /\d/.test(name) || (role === 'button' && line.some((one) => one.name === name)),
  );
  const names = header.flatMap(({ name }, at) => (name && cellOf(header, at) === cell ? name : []));
  // Beside its title, a heading may have buttons that sort by it.
  return isHeader ? (names.find((name) => !/\bsort/i.test(name)) ?? names[0]) : undefined;
}

/** A name with `{}` for its counts, if that still means this control alone. Any other figure may be what tells it. */
function withoutCounts({ role, name }: Target, step: Step, writer: ScriptWriter): string | undefined {
  const isGiven = (figure: string) => wholly(figure).test(`${writer.material.task} ${step.arrival}`);
  const onlyMoves = /^(link|tab|menuitem)$/.test(role) && step.called?.sent?.length === 0;
  const open = (text: string, counts: RegExp) => text.replace(counts, (figure) => (isGiven(figure) ? figure : '{}'));
  const bracketed = name.replace(IN_BRACKETS, '{}');
  const like = onlyMoves ? open(bracketed, BARE_COUNT) : bracketed;
  const rivals = step.before.nodes.filter(
    (node) => node.role === role && node.name !== name && isLike(node.name, like),
  );
  const isRecord = (step.control && isInRecord(step.control, step.before)) || writer.holdsValue(name);
  return like !== name && /\p{L}/u.test(like) && rivals.length === 0 && !isRecord ? like : undefined;
}

/** For a control that is no record's, but has a twin: what tells it and stays, where its own anchor would not. */
function steadyPlace(control: Control, screen: Screen, near: string | undefined): string | undefined {
  const lines = screenLines(screen.nodes);
  const isData = (line: ScreenNode[]) => cellCount(line) >= TABLE_CELLS && line.some(({ name }) => /\d/.test(name));
  const around = linesAround(control, screen);
  const isSteady = (text: string) =>
    !/\d/.test(text) &&
    !isFigure(text) &&
    !lines.some((line) => !line.includes(control) && isData(line) && line.some(({ name }) => name === text));
  if (near !== undefined && isSteady(near)) return undefined;
  const counted = near?.replace(IN_BRACKETS, '{}').replace(BARE_COUNT, '{}');
  const others = around.flat().flatMap(({ name }) => (name && name !== control.name && isSteady(name) ? name : []));
  const patterns = counted && counted !== near && /\p{L}/u.test(counted) ? [counted] : [];
  const steady = [...others, ...patterns].find((text) => means(screen, control, text));
  if (steady) return `near=${pythonString(steady)}`;
  // The count is from the top of the page, so it is known only if that was in view.
  const twins = controlsNamed(screen.nodes, new ControlReference(control.role, control.name));
  return screen.above || twins.length > 2 ? undefined : `nth=${twins.indexOf(control) + 1}`;
}

/** A target as `control(…)`, by what will still be so the next time. `isClear` is false if nothing tells it from its likes. */
export function writeControl(target: Target, step: Step, writer: ScriptWriter): { text: string; isClear: boolean } {
  const { role, name, near, ambiguous } = target;
  const { before } = step;
  const control = controlById(before, target.id);
  const [own = []] = control ? linesAround(control, before) : [];
  const isRecord = control !== undefined && isInRecord(control, before);
  const record = near ?? (role === 'link' && cellCount(own) >= TABLE_CELLS ? name : undefined);
  if (isRecord && record) writer.pick(record, columnOf(record, before) ?? 'item');
  const like = withoutCounts(target, step, writer);
  const naming = like ? `like=${pythonString(like)}` : writer.sought(name);
  const isAlone = () => findExactly(before, new ControlReference(role, name)).length === 1;
  const isNamed = writer.holdsValue(name) && (near === undefined || isAlone());
  const anchor = control && !isNamed ? anchorOf(control, before, writer) : undefined;
  const needsPlace = control && (ambiguous || near !== undefined) && !writer.holdsValue(near ?? '');
  const isOwn = isRecord && (own.some((node) => node.name === near) || !/[([]\d|^\d+ /.test(near ?? ''));
  const isTwin = needsPlace && (!isOwn || (ambiguous && (!step.calling?.sends || cellCount(own) === 1)));
  const steady = isTwin && !anchor ? steadyPlace(control, before, near) : undefined;
  const given = near === undefined || isNamed ? undefined : `near=${writer.sought(near)}`;
  const place = anchor ? `near=${anchor.written}` : (steady ?? given);
  return {
    text: `control(${[pythonString(role), naming, ...(place ? [place] : [])].join(', ')})`,
    isClear: !ambiguous || place !== undefined,
  };
}
