import { diffArrays } from 'diff/lib/diff/array.js';
import { printNode, printScreen } from '../../core/print-screen.ts';
import { hasState, type Screen, type ScreenNode } from '../../core/screen.ts';
import { shorten } from '../../util/text.ts';
import { tersePrinter } from './terse-printer.ts';

const MAX_GONE_NAMED = 6;
const GONE_LENGTH = 50;

export interface Hunk {
  /** The last control above it, which tells where it is. */
  after?: number | undefined;
  lines: string[];
}

export interface ChangedLines {
  hunks: Hunk[];
  /** Lines that are no longer on the screen: the first few, shortened. */
  gone: string[];
  moreGone: number;
}

// Page text has its brackets escaped, and so cannot pass for an id.
const idsIn = (line: string): number[] => [...line.matchAll(/\[(\d+)\] \w+ "/g)].map(([, id]) => Number(id));

const OWN_LINE = /^(Page|App|Window|In front|More above|More below|Cut):/;

/** What a line is about: its first control, or the kind of a line of Errand's own. */
const subjectOf = (line: string): string | number | undefined => OWN_LINE.exec(line)?.[1] ?? idsIn(line)[0];

const optionsOf = ({ nodes }: Screen) => new Map(nodes.map(({ id, options }) => [id, options?.join('\n')]));

/** That the focus has left a control is no news. */
function unfocused(screen: Screen, after: Screen): Screen {
  const holder = after.nodes.find((node) => hasState(node, 'focused'));
  const nodes = screen.nodes.map((node) =>
    node.id === holder?.id ? node : { ...node, states: node.states?.filter((state) => state !== 'focused') },
  );
  return { ...screen, nodes };
}

/** The lines of `after` that `before` did not have in that place. One that `told` already quotes is left out. */
export function changedLines(before: Screen, after: Screen, told: string): ChangedLines {
  const [oldOptions, newOptions] = [optionsOf(before), optionsOf(after)];
  const hasSameOptions = ({ id }: ScreenNode) => oldOptions.get(id) === newOptions.get(id);
  const terse = tersePrinter(after);
  const print = (node: ScreenNode) =>
    node.options && newOptions.has(node.id) && !hasSameOptions(node)
      ? terse(node)
      : printNode({ ...node, options: [], moreOptions: 0 });
  const [old = [], now = []] = [before, after].map((screen) =>
    printScreen(unfocused(screen, after), print).split('\n'),
  );
  const subjects = new Set(now.map(subjectOf).filter((subject) => subject !== undefined));
  const oldSubjects = new Set(old.map(subjectOf).filter((subject) => subject !== undefined));
  const present = new Set(now.flatMap(idsIn));
  const isRewritten = (line: string) =>
    subjects.has(subjectOf(line) ?? '') && idsIn(line).every((id) => present.has(id));
  const hunks: Hunk[] = [];
  const gone: string[] = [];
  let lastId: number | undefined;
  for (const { added, removed, value: lines } of diffArrays(old, now)) {
    if (removed) {
      gone.push(...lines.filter((line) => !isRewritten(line) && !now.includes(line)));
      continue;
    }
    const isInPlace = (line: string) => oldSubjects.has(subjectOf(line) ?? '') && !old.includes(line);
    const fresh = added ? lines.filter((line) => !(isInPlace(line) && told.includes(line))) : [];
    if (fresh.length > 0) hunks.push({ after: fresh.every(isInPlace) ? undefined : lastId, lines: fresh });
    lastId = lines.flatMap(idsIn).at(-1) ?? lastId;
  }
  const named = gone.length > MAX_GONE_NAMED ? [gone[0] ?? '', gone.at(-1) ?? ''] : gone;
  return { hunks, gone: named.map((line) => shorten(line, GONE_LENGTH)), moreGone: gone.length - named.length };
}
