import { ControlReference, type Literal, PointReference } from '../../core/call.ts';
import type { RunEvent, RunResult, Target } from '../../core/events.ts';
import { parseCalls } from '../../core/parse-calls.ts';
import { type RecordedCall, recordedCalls } from '../../runs/recorded-calls.ts';
import { shorten } from '../../util/text.ts';
import { NOT_READY } from '../play/player.ts';
import { pythonLiteral, pythonString } from '../script/python-literal.ts';
import { confirmationsOf, proofOf } from './proof.ts';
import type { ScriptWriter } from './script-writer.ts';
import { sightsOf } from './trace-value.ts';
import { writeAnswer } from './write-answer.ts';
import { writeMarks } from './write-marks.ts';

/** They only inform a model, or change what it remembers. */
const FOR_THE_MODEL = /^(read|tabs|remember|look|done|fail|propose_rule|(save|search|forget)_(memory|knowledge))$/;
const TICKED = ['checkbox', 'switch', 'menuitemcheckbox'];

function writeCall({ call: printed, calling, index }: RecordedCall, writer: ScriptWriter): string | undefined {
  const [call] = parseCalls(printed);
  if (!call || FOR_THE_MODEL.test(call.name)) return undefined;
  const targets = calling?.targets ?? [];
  const [first] = targets;
  const unmet = [...targets];
  const isTarget = (value: Literal, target: Target) =>
    value instanceof ControlReference || /^\[?(\d+)\]?$/.exec(String(value))?.[1] === String(target.id);
  const write = (value: Literal, key: string | number): string => {
    if (value instanceof PointReference) return `at(${writer.text(value.description)})`;
    const target = unmet[0] && isTarget(value, unmet[0]) && unmet.shift();
    if (target) return writer.control(target);
    const isInput = ['type', 'select', 'dialog'].includes(call.name) && [1, 'text', 'option'].includes(key);
    if (isInput && value !== null) return writer.input(String(value), first?.name ?? '', index);
    if (call.name === 'collect') return `old(${pythonLiteral(value)})`;
    if (typeof value !== 'string' || ['press', 'scroll', 'type_secret'].includes(call.name))
      return pythonLiteral(value);
    if (call.name === 'find') return writer.sought(value);
    return ['navigate', 'open_tab'].includes(call.name) ? writer.address(value) : writer.text(value);
  };
  const typed = call.name === 'type' ? String(call.args[1] ?? call.keywords.text) : '';
  const [, placeholder, secret = '', enter] = /^(\[secret:(\w+)\])(\n?)$/.exec(typed) ?? [];
  if (placeholder && first && !writer.material.known.some(({ value }) => value === placeholder)) {
    const field = writer.control(first);
    const note = `# The password was not kept. Give it as ERRAND_SECRET_${secret}.`;
    return `type_secret(${field}, ${pythonString(secret)})  ${note}${enter ? `\npress("Enter", ${field})` : ''}`;
  }
  const named = () => Object.entries(call.keywords).map(([key, value]) => `${key}=${write(value, key)}`);
  const ticks = call.name === 'click' && first && TICKED.includes(first.role);
  const name = ticks ? (first.checked ? 'uncheck' : 'check') : call.name;
  const warning = targets.some(({ ambiguous }) => ambiguous) ? '  # Several controls fit this. Tell them apart.' : '';
  return `${name}(${[...call.args.map(write), ...named()].join(', ')})${warning}`;
}

const comment = (text: string): string => `# ${shorten(text, 200).replace(/\s+/g, ' ')}`;

const RESUMED = 'The run was resumed here, on a page that was loaded again.';
const OFF_SCREEN =
  'The recorded run worked off the screen here. Put that work in place of this line, or delete the line.';

const isOffScreen = (event: RunEvent): boolean => event.type === 'computed' && event.role === 'scripter';

/** The text that one of the later calls typed, if the user's answer has it. */
const answerTyped = (told: string, later: RecordedCall[]): string | undefined =>
  later
    .flatMap(({ call }) => (call.startsWith('type(') ? String(parseCalls(call)[0]?.args[1]).trim() : []))
    .find((typed) => typed && told.split('\n')[0]?.endsWith(` ${typed}`));

function writeEnding(events: readonly RunEvent[], result: RunResult | undefined, writer: ScriptWriter): void {
  const end = events.length;
  const { isFromClient } = writer.material;
  if (!isFromClient && result?.status !== 'done') {
    writer.add(end, `fail(${pythonString(`The recorded run got no further: ${result?.status ?? 'it did not end'}.`)})`);
    return;
  }
  const answer = result && !isFromClient ? writeAnswer(result, writer) : undefined;
  const marked = writeMarks(events, writer);
  const endsWithMark = events.findLast(({ type }) => type === 'marked' || type === 'called')?.type === 'marked';
  const proof = answer?.readsPage || endsWithMark ? undefined : proofOf(events, sightsOf(events));
  if (proof) writer.add(end, `expect(${writer.sought(proof)})`);
  if (answer) writer.add(end, `done(${answer.text})`);
  if (marked) writer.add(end, marked);
}

/** Writes the calls that worked, from the event `from` on, and then the ending. */
export function writeCalls(
  events: readonly RunEvent[],
  from: number,
  result: RunResult | undefined,
  writer: ScriptWriter,
): void {
  const calls = recordedCalls(events).filter(({ calling, index }) => calling && index >= from);
  for (const [number, recorded] of calls.entries()) {
    const { call, calling, called, index } = recorded;
    const line = called?.ok ? writeCall(recorded, writer) : undefined;
    const asks = line?.startsWith('ask_user(');
    const answer = asks && answerTyped(called?.text ?? '', calls.slice(number));
    if (line && answer) writer.ask(index, line, answer);
    else if (line) writer.add(index, asks ? `${line}  # The script goes on whatever the answer is.` : line);
    else if (
      calling?.sends &&
      (!called || (!called.ok && calling.targets.length > 0 && !NOT_READY.test(called.code ?? '')))
    ) {
      writer.add(index, comment(`Left out, as ${called ? 'it failed' : 'its outcome is not known'}: ${call}`));
    }
  }
  for (const [index, { type }] of events.entries()) {
    if (type === 'resumed' && index >= from) writer.add(index, comment(RESUMED));
  }
  // Without the scripter's requests and results, a replay would end `done` with the job half done.
  const gap = events.findIndex((event, index) => index >= from && isOffScreen(event));
  if (gap >= 0) writer.add(gap, `fail(${pythonString(OFF_SCREEN)})`);
  writeEnding(events, result, writer);
  const lastSent = calls.findLast(({ calling, called }) => calling?.sends && called?.ok);
  for (const { index, words } of confirmationsOf(events, sightsOf(events))) {
    const isProved = index === lastSent?.index && writer.checksAfter(index);
    if (index >= from && !isProved) writer.add(index, `expect(${writer.sought(words)})`);
  }
}
