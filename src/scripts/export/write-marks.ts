import type { RunEvent } from '../../core/events.ts';
import { shorten } from '../../util/text.ts';
import { pythonString } from '../script/python-literal.ts';
import type { ScriptWriter } from './script-writer.ts';
import { sightsOf, type Trace, traceValue } from './trace-value.ts';

const MEND = 'Put that step in place of this line, or delete the line.';

/** Where the text that is marked at this place in the journal can be read afresh. It may be marked with its label. */
export function traceMark(events: readonly RunEvent[], index: number): Trace | undefined {
  const [screen, mark] = [events[index - 1], events[index]];
  if (screen?.type !== 'observed' || mark?.type !== 'marked') return undefined;
  const sights = sightsOf([screen]).map((sight) => ({ ...sight, index }));
  const values = [mark.text.replace(/^[^:：\d]+[:：]\s+/, ''), mark.text];
  // The person has pointed at it, so any label will do where there is no sure one.
  const tries = ['', screen.screen].flatMap((subject) => values.map((value) => traceValue(value, sights, subject)));
  return tries.find(Boolean);
}

export const isMarkedBefore = (events: readonly RunEvent[], index: number, value: string): boolean =>
  events.some((event, at) => at < index && event.type === 'marked' && event.as === 'result' && event.text === value);

/** Writes what a person marked while recording, and what was missed. Gives the `done` line, if there are results. */
export function writeMarks(events: readonly RunEvent[], writer: ScriptWriter): string | undefined {
  const results = new Map<string, string>();
  for (const [index, event] of events.entries()) {
    if (event.type === 'missed') {
      const text = `Not recorded: ${shorten(event.text, 200).replace(/\s+/g, ' ')}`;
      // Without that step, a replay could end `done` with the job half done.
      writer.add(index, event.matters ? `fail(${pythonString(`${text} ${MEND}`)})` : `# ${text}`);
    }
    if (event.type !== 'marked') continue;
    const trace = event.as === 'result' ? traceMark(events, index) : undefined;
    if (trace) {
      const { name } = writer.read(trace);
      results.set(name, name);
      continue;
    }
    const note = event.as === 'result' ? '  # No label leads to this result, so it cannot be read afresh.' : '';
    writer.add(index, `expect(${writer.sought(event.text)})${note}`);
    if (event.as === 'result') results.set(`result_${results.size + 1}`, writer.text(event.text));
  }
  const [only, ...more] = results.values();
  if (only === undefined) return undefined;
  const entries = [...results].map(([name, value]) => `${pythonString(name)}: ${value}`);
  return `done(${more.length > 0 ? `{${entries.join(', ')}}` : only})`;
}
