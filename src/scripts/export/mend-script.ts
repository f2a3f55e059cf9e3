import { ControlReference } from '../../core/call.ts';
import type { EventOf, RunEvent, RunResult } from '../../core/events.ts';
import { parseCalls } from '../../core/parse-calls.ts';
import { recordedCalls } from '../../runs/recorded-calls.ts';
import { pythonString } from '../script/python-literal.ts';
import { type Script, valuesOf } from '../script/script.ts';
import { writeScript } from './export-run.ts';
import type { Stand } from './names.ts';
import { ScriptWriter } from './script-writer.ts';
import { sightsOf } from './trace-value.ts';
import { writeCalls } from './write-calls.ts';

const standsOf = (values: object): Stand[] =>
  Object.entries(values).map(([name, value]) => ({ name, value: String(value) }));

/** If all that the agent did at first was the same call on another control, the script keeps its loops. */
function renameControl(
  { source }: Script,
  { line, call }: EventOf<'misfit'>,
  since: readonly RunEvent[],
): string | undefined {
  const [failed] = parseCalls(call);
  const old = failed?.args.find((value) => value instanceof ControlReference);
  const instead = recordedCalls(since).find(
    ({ call: made, called }) => called?.ok && !/^(find|read|scroll|wait)\(/.test(made),
  );
  const [target] = instead?.calling?.targets ?? [];
  if (!old || !target || target.name === old.name || !instead?.call.startsWith(`${failed?.name}(`)) return undefined;
  const lines = source.split('\n');
  const pairs = (text: string) => text.matchAll(/(["'])(\w+)\1\s*,\s*(["'])(.*?)\3/g);
  const [written] =
    [...pairs(lines[line - 1] ?? '')].find(([, , role, , name]) => role === old.role && name === old.name) ?? [];
  return written && source.replaceAll(written, () => `${pythonString(target.role)}, ${pythonString(target.name)}`);
}

/** The script with what the agent did in place of what no longer fitted. Undefined if no agent took over. */
export function mendScript(script: Script, events: readonly RunEvent[], result: RunResult): string | undefined {
  const misfit = events.findLast((event) => event.type === 'misfit');
  if (!misfit) return undefined;
  const from = events.indexOf(misfit);
  if (!misfit.variables) {
    const values = { ...valuesOf(script), ...events.find((event) => event.type === 'scripted')?.values };
    const note = '# Written out call by call, without the loops and conditions of the script that it mends.';
    const writtenOut = () => writeScript(events, result, standsOf(values)).replace('\n\n', `\n${note}\n\n`);
    return renameControl(script, misfit, events.slice(from)) ?? writtenOut();
  }
  const writer = new ScriptWriter({
    task: events.find((event) => event.type === 'started')?.task ?? '',
    sights: sightsOf(events).filter(({ index }) => index > from),
    known: standsOf(misfit.variables).map((one) => ({ ...one, isRead: !Object.hasOwn(valuesOf(script), one.name) })),
    makesParameters: false,
  });
  writeCalls(events, from, result, writer);
  return [...script.source.split('\n').slice(0, misfit.line - 1), ...writer.body, ''].join('\n');
}
