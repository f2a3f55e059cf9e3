import { ControlReference, type Literal, printLiteral } from '../../core/call.ts';
import type { RunEvent, Target } from '../../core/events.ts';
import { parseCalls } from '../../core/parse-calls.ts';
import { shorten } from '../../util/text.ts';
import type { Entry, ToPanel } from './protocol.ts';

const MAX_TEXT = 400;
/** The panel shows these as the answer or the question. */
const SHOWN_ELSEWHERE = /^(done|fail|ask_user)\(/;

const quoted = (text: string): string => `“${shorten(text.trim(), 120)}”`;

/** A call as a person would say it: `type(4, "2")` is `Type “2” in “Quantity”`. */
function inWords(source: string, targets: Target[]): string {
  let call: ReturnType<typeof parseCalls>[number] | undefined;
  try {
    [call] = parseCalls(source);
  } catch {
    // Redaction or shortening has left it unreadable as a call.
  }
  if (!call) return source;
  const controls: string[] = [];
  const values: string[] = [];
  const place = (value: Literal): void => {
    const control = value instanceof ControlReference ? value : targets.find(({ id }) => id === value);
    if (control) controls.push(control.name ? quoted(control.name) : `the ${control.role}`);
    else values.push(typeof value === 'string' ? quoted(value) : printLiteral(value));
  };
  [...call.args, ...Object.values(call.keywords)].forEach(place);
  const verb = call.name.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase());
  const parts = [values.join(', '), controls.join(' to ')].filter(Boolean);
  return `${verb} ${parts.join(' in ')}`.trim();
}

/** A line of a recording, which is a call or else a sentence. */
export function recordedEntry(line: string): Entry {
  if (/^\w+\(/.test(line)) return { kind: 'call', text: shorten(inWords(line, []), MAX_TEXT), ok: true };
  return { kind: line.startsWith('Marked') ? 'thought' : 'note', text: shorten(line, MAX_TEXT) };
}

function remarkOn(event: RunEvent): Entry | undefined {
  switch (event.type) {
    case 'decided':
      return { kind: 'thought', text: event.thought };
    case 'steered':
      return { kind: 'user', text: event.text };
    case 'advised':
      return { kind: 'note', text: event.text };
    case 'matched':
      return { kind: 'thought', text: `Using the kept script ${quoted(event.skill)}.` };
    case 'switched':
      return { kind: 'note', text: `${event.to} takes over. ${event.reason}` };
    case 'judged':
      return { kind: 'note', text: `The ${event.role}: ${event.verdict.replace('_', ' ')}. ${event.reason}` };
    case 'computed':
      return { kind: 'call', text: 'Run Python', detail: shorten(event.text, MAX_TEXT), ok: event.ok };
    case 'planned': {
      const begun = event.change === 'began' ? event.subgoals.filter(({ id }) => event.ids.includes(id)) : [];
      return { kind: 'thought', text: begun.map(({ goal }) => goal).join('\n') };
    }
    default:
      return undefined;
  }
}

/** Turns a run's events into the few short lines that the panel shows and keeps. */
export function entryWriter(send: (message: ToPanel) => void): (event: RunEvent) => void {
  let underWay: string | undefined;
  const write = (entry: Entry, replaces = false): void =>
    send({ type: 'entry', entry: { ...entry, text: shorten(entry.text, MAX_TEXT) }, replaces });
  return (event) => {
    if (event.type === 'calling' && !SHOWN_ELSEWHERE.test(event.call)) {
      underWay = inWords(event.call, event.targets);
      write({ kind: 'call', text: underWay });
    } else if (event.type === 'called' && !(event.ok && SHOWN_ELSEWHERE.test(event.call))) {
      const text = underWay ?? inWords(event.call, []);
      write({ kind: 'call', text, detail: shorten(event.text, MAX_TEXT), ok: event.ok }, underWay !== undefined);
      underWay = undefined;
    } else {
      const remark = remarkOn(event);
      if (remark?.text) write(remark);
    }
  };
}
