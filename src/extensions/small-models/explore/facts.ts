import { hasState, screenLines } from '../../../core/screen.ts';
import type { Survey, SurveyNode } from '../../../core/survey.ts';
import { groupBy } from '../../../util/group-by.ts';

/** Something that a page states, and that could be an answer. */
export interface Fact {
  /** What is given as the answer: a value, or a whole sentence. */
  value: string;
  /** What the page calls the value; empty for a sentence. */
  label: string;
  /** The fact as a person would read it out. */
  text: string;
  /** For a cell of a table: the cells that name its row. */
  keys?: string[];
  heading: string;
  /** It stands in the site's frame, such as its footer. */
  peripheral?: boolean;
}

export interface Row {
  cells: { column: string; text: string }[];
}

const MAX_SENTENCE = 240;
const MAX_LABEL_WORDS = 4;
const KEY_CELLS = 2;
/** In "Ann was assigned by Bo", the one that is asked for is seldom Bo. */
const BYLINE =
  /((?:\b[Ll]ast )?\b(?!assigned)(?:\p{L}+ed|[Ww]ritten))\b[^.]{0,40}?\bby (?!(?:an?|the)\b)(\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)*|[\p{L}\p{N}_.-]*[\p{L}\p{N}])/u;

const textOf = (nodes: SurveyNode[]): string =>
  nodes
    .flatMap((node) =>
      node.role === 'checkbox' ? [] : node.editable || node.options ? (node.value ?? []) : (node.value ?? node.name),
    )
    .join(' ')
    .trim();

/** The tables that have column headings, row by row. */
export function tablesOf({ nodes }: Survey): Row[][] {
  const cells = nodes.filter(({ cell, peripheral }) => cell?.column && !peripheral);
  return [...groupBy(cells, ({ cell }) => String(cell?.table)).values()].map((table) =>
    [...groupBy(table, ({ cell }) => String(cell?.row)).values()].map((row) => ({
      cells: [...groupBy(row, ({ cell }) => cell?.column ?? '')]
        .map(([column, parts]) => ({ column, text: textOf(parts) }))
        .filter(({ text }) => text),
    })),
  );
}

function cellFacts(survey: Survey): Fact[] {
  return tablesOf(survey)
    .flat()
    .flatMap(({ cells }) => {
      const keys = cells.slice(0, KEY_CELLS).map(({ text }) => text);
      return cells.slice(1).map(({ column, text }) => ({
        value: text,
        label: column,
        text: `${keys[0]} | ${column}: ${text}`,
        keys,
        heading: '',
      }));
    });
}

function lineFacts(line: SurveyNode[], next: SurveyNode[] | undefined): Omit<Fact, 'heading'>[] {
  const pair = (label: string, value: string) => ({
    label: label.replace(/\s*:$/, ''),
    value,
    text: `${label.replace(/\s*:$/, '')}: ${value}`,
  });
  const fields = line.filter((node) => (node.editable || node.options) && node.value && !hasState(node, 'multiline'));
  if (fields[0]) return fields.map(({ name, value = '' }) => pair(name, value));
  const text = textOf(line);
  const cut = line.findIndex(({ join }) => join === 'cell');
  const [label, value] =
    cut > 0 ? [textOf(line.slice(0, cut)), textOf(line.slice(cut))] : (/^([^:]+):\s+(.+)$/.exec(text)?.slice(1) ?? []);
  const isShort = (of: string) => of.split(' ').length <= MAX_LABEL_WORDS && /\p{L}/u.test(of);
  const isPair =
    label &&
    value &&
    isShort(label) &&
    line.filter(({ join }) => join === 'cell').length <= 1 &&
    line[0]?.id === undefined;
  if (isPair && (cut > 0 || isShort(`${value} a`))) return [pair(label, value)];
  const below = next && textOf(next);
  const isCaption =
    line.length === 1 &&
    line[0]?.role !== 'link' &&
    isShort(text) &&
    below &&
    isShort(`${below} a`) &&
    !next.some(({ role }) => /heading|button/.test(role));
  const isToolbar = line.filter(({ role }) => role === 'button').length > 1;
  const isProse = !isToolbar && line.some(({ id, role }) => id === undefined || role === 'link');
  const sentences = isProse ? text.split(/(?<=[.!?])\s+(?=\p{Lu})/u).filter((one) => one.length <= MAX_SENTENCE) : [];
  // A sentence may lean on the one before it for its subject.
  const told = sentences.map((sentence, at) => ({
    label: '',
    value: sentence,
    text: /^(It|Its|They|Their|This|That|He|She)\b/.test(sentence)
      ? `${sentences[at - 1] ?? ''} ${sentence}`.trim()
      : sentence,
  }));
  const [, deed, doer] = BYLINE.exec(text) ?? [];
  const byline = deed && doer ? [pair(`${deed} by`, doer)] : [];
  // A heading or a lead-in only announces something.
  const states = line[0]?.role !== 'heading' && !text.endsWith(':');
  return [...(isCaption ? [pair(text, below)] : []), ...byline, ...(states ? told : [])];
}

/** All that a page's own content states. */
export function factsOf(survey: Survey): Fact[] {
  const lines = screenLines(survey.nodes.filter(({ cell }) => !cell?.column));
  let heading = '';
  const facts = lines.flatMap((line, at) => {
    const peripheral = line.every((node: SurveyNode) => node.peripheral);
    const own = lineFacts(line, lines[at + 1]).map((fact) => ({ ...fact, heading, peripheral }));
    if (line[0]?.role === 'heading') heading = textOf(line);
    return peripheral && line.every(({ id }) => id) ? [] : own;
  });
  return [...cellFacts(survey), ...facts];
}
