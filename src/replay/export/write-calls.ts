import { ControlReference, type Literal, PointReference } from '../../core/call.ts';
import type { RunEvent, RunResult, Target } from '../../core/events.ts';
import { parseCalls } from '../../core/parse-calls.ts';
import { shorten } from '../../core/text.ts';
import { type RecordedCall, recordedCalls } from '../recorded-calls.ts';
import { pythonLiteral, pythonString } from '../script/python-literal.ts';
import type { ScriptWriter } from './script-writer.ts';
import type { Sight } from './trace-value.ts';

/** They only inform a model, or change what it remembers. */
const FOR_THE_MODEL = /^(read|tabs|remember|look|done|fail|propose_rule|(save|search|forget)_(memory|knowledge))$/;
const TICKED = ['checkbox', 'switch', 'menuitemcheckbox'];
const MAX_EXPECTED = 60;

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
    return ['navigate', 'open_tab'].includes(call.name) ? writer.address(value) : writer.text(value);
  };
  const named = () => Object.entries(call.keywords).map(([key, value]) => `${key}=${write(value, key)}`);
  const ticks = call.name === 'click' && first && TICKED.includes(first.role);
  const name = ticks ? (first.checked ? 'uncheck' : 'check') : call.name;
  const warning = targets.some(({ ambiguous }) => ambiguous) ? '  # Several controls fit this. Tell them apart.' : '';
  return `${name}(${[...call.args.map(write), ...named()].join(', ')})${warning}`;
}

const comment = (text: string): string => `# ${shorten(text, 200).replace(/\s+/g, ' ')}`;

/** The words, with no figures, of the first text that the last change brought up. */
function proofOf(events: readonly RunEvent[], sights: Sight[]): string | undefined {
  const last = recordedCalls(events).findLast(({ calling, called }) => calling?.sends && called?.ok);
  const screens = sights.filter(({ index }) => events[index]?.type === 'observed');
  const textsOf = (sight?: Sight) =>
    (sight?.lines.flat() ?? []).flatMap(({ kind, text }) => (kind === 'control' ? [] : text));
  const before = textsOf(screens.findLast(({ index }) => index < (last?.index ?? 0))).join('\n');
  const phrases = textsOf(last && screens.findLast(({ index }) => index > last.index)).map((text) => {
    const wordy = text.split(/\S*\d\S*|[:：]\s.*/).map((phrase) => phrase.trim());
    return wordy.reduce((longest, phrase) => (phrase.length > longest.length ? phrase : longest));
  });
  return phrases.find(
    (phrase) => /\p{L}{3}/u.test(phrase) && phrase.length <= MAX_EXPECTED && !before.includes(phrase),
  );
}

/** Writes the calls that worked, from the event `from` on, and then the ending. */
export function writeCalls(
  events: readonly RunEvent[],
  { from, sights, result }: { from: number; sights: Sight[]; result: RunResult | undefined },
  writer: ScriptWriter,
): void {
  for (const recorded of recordedCalls(events).filter(({ calling, index }) => calling && index >= from)) {
    const { call, calling, called, index } = recorded;
    const line = called?.ok ? writeCall(recorded, writer) : undefined;
    if (line) writer.add(index, line);
    else if (calling?.sends && !called) writer.add(index, comment(`Left out, as its outcome is not known: ${call}`));
  }
  for (const [index, event] of events.entries()) {
    if (index < from) continue;
    if (event.type === 'resumed')
      writer.add(index, comment('The run was resumed here, on a page that was loaded again.'));
    if (event.type === 'computed' && event.role === 'scripter')
      writer.add(index, comment('Work off the screen is left out.'));
  }
  const end = events.length;
  if (result?.status !== 'done') {
    writer.add(end, `fail(${pythonString(`The recorded run got no further: ${result?.status ?? 'it did not end'}.`)})`);
    return;
  }
  const { text, readsPage } = writer.answer(result);
  const proof = readsPage ? undefined : proofOf(events, sights);
  if (proof) writer.add(end, `expect(${writer.text(proof)})`);
  writer.add(end, `done(${text})`);
}
