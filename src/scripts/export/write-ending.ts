import type { RunEvent, RunResult } from '../../core/events.ts';
import { pythonString } from '../script/python-literal.ts';
import type { ScriptWriter } from './script-writer.ts';
import { writeAnswer } from './write-answer.ts';
import { comment } from './write-calls.ts';
import { writeMarks } from './write-marks.ts';

const RESUMED = 'The run was resumed here, on a page that was loaded again.';
const OFF_SCREEN =
  'The recorded run worked off the screen here. Put that work in place of this line, or delete the line.';

const isOffScreen = (event: RunEvent): boolean => event.type === 'computed' && event.role === 'scripter';

/** Writes what a journal has beside calls, and the ending. Gives whether that would notice if the last call had not worked. */
export function writeEnding(
  events: readonly RunEvent[],
  result: RunResult | undefined,
  writer: ScriptWriter,
  hasSent: boolean,
): boolean {
  for (const [index, { type }] of events.entries()) if (type === 'resumed') writer.add(index, comment(RESUMED));
  // Without the scripter's requests and results, a replay would end `done` with the job half done.
  const gap = events.findIndex(isOffScreen);
  if (gap >= 0) writer.add(gap, `fail(${pythonString(OFF_SCREEN)})`);
  const end = events.length;
  const { isFromClient } = writer.material;
  if (!isFromClient && result?.status !== 'done') {
    writer.add(end, `fail(${pythonString(`The recorded run got no further: ${result?.status ?? 'it did not end'}.`)})`);
    return true;
  }
  const answer = result && !isFromClient ? writeAnswer(result, writer, hasSent) : undefined;
  const marked = writeMarks(events, writer);
  if (answer) writer.add(end, `done(${answer.text})`);
  if (marked) writer.add(end, marked);
  return answer?.readsPage || events.findLast(({ type }) => type === 'marked' || type === 'called')?.type === 'marked';
}
