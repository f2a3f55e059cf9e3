import type { RunResult } from '../../core/events.ts';
import { pythonLiteral } from '../script/python-literal.ts';
import { cutAt } from './names.ts';
import type { ScriptWriter } from './script-writer.ts';
import { traceAnswer } from './trace-answer.ts';

/** A page may write 1024.5 as 1,024.50. */
function spellingsOf(value: string | number): string[] {
  if (typeof value === 'string') return [value];
  const grouped = [0, 2].map((minimumFractionDigits) => value.toLocaleString('en', { minimumFractionDigits }));
  const exact = (text: string) => Number(text.replaceAll(',', '')) === value;
  return [...new Set([String(value), value.toFixed(2), ...grouped])].filter(exact);
}

/** A list's length and a field's absence are claims too, and nothing reads them afresh. */
const hasOldShape = (data: unknown): boolean =>
  typeof data === 'object' && (data === null || Array.isArray(data) || Object.values(data).some(hasOldShape));

const hasOwnFigures = (text: string, { telling }: ScriptWriter): boolean =>
  cutAt(text, telling).some((part) => typeof part === 'string' && /\d/.test(part));

/** The argument of `done`, with all that cannot be read afresh in `old`, and whether any of it is read. */
export function writeAnswer(
  { answer, data }: RunResult,
  writer: ScriptWriter,
  hasSent: boolean,
): { text: string; readsPage: boolean } {
  const { task, sights, known } = writer.material;
  const given = [task, ...[...known, ...writer.parameters].map(({ value }) => value)].join('\n');
  const parameters = writer.telling.map(({ value }) => value);
  let readsPage = false;

  function leaf(value: string | number | boolean, key: string): string {
    if (typeof value === 'boolean' || value === '') return `old(${pythonLiteral(value)})`;
    // A field may hand a parameter back. A whole answer that is one was a choice.
    const variable = writer.telling.find((one) => one.value === String(value) && (key || one.isRead));
    if (variable) return variable.name;
    const context = { given, parameters, subject: `${task} ${key || value}` };
    const tried = spellingsOf(value).map((spelt) => ({ spelt, ...traceAnswer(spelt, sights, context) }));
    const best = tried.find(({ isFresh }) => isFresh) ?? tried[0];
    // A report of a change is about this time's values. Anything else was true only of the recorded ones.
    const isReport = hasSent && typeof value === 'string' && !key && !hasOwnFigures(value, writer);
    if (!best?.traces.length) return `old(${isReport ? writer.text(value) : pythonLiteral(value)})`;
    readsPage = true;
    const readings = best.traces.map((trace) => writer.read(trace));
    return best.isFresh ? writer.text(best.spelt, readings) : `old(${writer.text(best.spelt, readings)})`;
  }

  const text = pythonLiteral(data ?? answer, leaf);
  return { text: hasOldShape(data) ? `old(${text})` : text, readsPage };
}
