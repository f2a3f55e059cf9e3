import type { Ending } from '../../../core/action.ts';
import { screenLines } from '../../../core/screen.ts';
import type { Prompts } from '../../../prompts/prompts.ts';
import { isRecord } from '../../../util/is-record.ts';
import { shorten } from '../../../util/text.ts';
import { fitsShape, shapeAskedBy } from '../explore/shapes.ts';
import type { TaskReading } from '../guide/task-reading.ts';
import type { Fault, WorkRecord } from './work-record.ts';

const leavesOf = (data: unknown): string[] =>
  Array.isArray(data) || isRecord(data)
    ? Object.values(data).flatMap(leavesOf)
    : typeof data === 'boolean' || data === null
      ? []
      : [String(data)];

/** Each text that was seen, with what tells its subject: the line before it, its headings and its screen's title. */
function passagesOf({ screens, results }: WorkRecord, prompts: Prompts): { text: string; about: string }[] {
  const shown = screens.flatMap(({ title, front, nodes }) => {
    const headings = nodes.flatMap(({ role, name }) => (role === 'heading' ? name : [])).join('\n');
    const lines = [
      front?.text ?? '',
      ...screenLines(nodes).map((line) => line.flatMap(({ name, value }) => [name, value]).join(' ')),
    ];
    return lines.map((text, at) => ({ text, about: [title, headings, lines[at - 1], text].join('\n') }));
  });
  const told = results
    .flatMap(({ ok, bound, says }) => (ok && !bound?.action.ends ? says : []))
    .filter(({ prompt }) => !/^effects\/(changed|moved|nothing)$|not-found/.test(prompt))
    .map((said) => prompts.render(said));
  return [...shown, ...told.map((text) => ({ text, about: text }))];
}

/** An answer stands if what it adds to the question is on a screen that is about the question's subject. */
export function faultOfAnswer(
  task: TaskReading,
  record: WorkRecord,
  claim: Ending,
  prompts: Prompts,
): Fault | undefined {
  const asked = task.stems.map(({ text }) => text);
  const passages = passagesOf(record, prompts).map(({ text, about }) => ({
    text: task.stemsOf(text),
    about: task.stemsOf(about),
  }));
  const seen = new Set(passages.flatMap(({ about }) => about));
  const unseen = task.values.find(({ text }) => !task.stemsOf(text).every((stem) => seen.has(stem)));
  if (unseen) return { reason: `no screen showed "${unseen.text}"` };
  const quoted = `"${shorten(claim.answer, 100)}"`;
  if (claim.data === undefined && !fitsShape(claim.answer, shapeAskedBy(task.wanted))) {
    return { reason: `the agent's answer, ${quoted}, is not the kind of value that was asked for` };
  }
  const isQuoted = (value: string): boolean => {
    const all = task.stemsOf(value);
    const news = all.filter((stem) => !asked.includes(stem));
    // "Is it A or B?" is answered in the question's own words.
    const wanted = news.length > 0 || !/\bor\b/.test(task.wanted) ? news : all;
    const holds = ({ text, about }: (typeof passages)[number]) =>
      wanted.every((stem) => text.includes(stem)) &&
      (claim.data !== undefined || about.some((stem) => asked.includes(stem)));
    return wanted.length > 0 ? passages.some(holds) : claim.data !== undefined;
  };
  const values = claim.data === undefined ? [claim.answer] : leavesOf(claim.data);
  return values.every(isQuoted)
    ? undefined
    : { reason: `no screen on that subject showed the agent's answer, ${quoted}` };
}
