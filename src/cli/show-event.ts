import type { EventOf, RunEvent, RunResult } from '../core/events.ts';
import { plural, shorten } from '../util/text.ts';

type Tone = 'dim' | 'red' | 'yellow' | 'cyan' | 'green';

const indented = (text: string): string => shorten(text, 400).replace(/^/gm, '      ');

function summaryOf({ run, status, steps, usage }: RunResult): string {
  const cached = usage.cachedTokens > 0 ? ` (${usage.cachedTokens.toLocaleString('en')} cached)` : '';
  const cost = usage.cost ? `, $${usage.cost.toFixed(4)}` : '';
  const tokens = plural(usage.inputTokens + usage.outputTokens, 'token');
  return `${status} after ${plural(steps, 'step')}, ${tokens}${cached}${cost}. Run ${run}`;
}

function showPlan({ change, subgoals, ids }: EventOf<'planned'>): [string, Tone?][] {
  const named = subgoals.filter(({ id }) => ids.includes(id));
  if (change === 'began') return named.map(({ id, goal }) => [`Subgoal ${id}: ${goal}`]);
  if (change === 'ended') {
    return named.map(({ id, status, result = '' }) => [
      `Subgoal ${id} ${status}: ${shorten(result, 400)}`,
      status === 'done' ? 'green' : 'red',
    ]);
  }
  const ahead = subgoals.filter(({ status }) => status === 'pending').map(({ id, goal }) => `\n  ${id}. ${goal}`);
  return change === 'written' && ahead.length > 0 ? [[`Plan:${ahead.join('')}`]] : [];
}

const showData = ({ missing, collected, old, mended }: RunResult): [string][] => [
  ...(old ? [['What the script has in old() is from its recording, and was not read afresh.'] satisfies [string]] : []),
  ...(mended ? [[`Saved the mended script as ${mended}`] satisfies [string]] : []),
  ...(missing ? [[`Not found: ${shorten(missing.join(', '), 400)}`] satisfies [string]] : []),
  ...(collected?.file ? [[`Saved ${plural(collected.count, 'row')} to ${collected.file}`] satisfies [string]] : []),
];

const lastOf = (count: number): string => (count > 1 ? ` (the last of ${count})` : '');

function showEvidence({ status, evidence: { sent, seen } }: RunResult): [string, Tone?][] {
  const [send, [line]] = [sent.at(-1), seen];
  const lines: [string, Tone?][] = [];
  if (send) {
    const text = `Sent in step ${send.step}${lastOf(sent.length)}: ${send.method} ${shorten(send.url, 120)}`;
    lines.push([
      `${text}, ${send.status ? `status ${send.status}` : 'no answer'}`,
      (send.status ?? 400) < 400 ? undefined : 'yellow',
    ]);
  }
  if (line) {
    const more = seen.length > 1 ? `, and ${plural(seen.length - 1, 'more line')}` : '';
    lines.push([`Seen in step ${line.step} at ${shorten(line.url, 120)}: "${shorten(line.text, 200)}"${more}`]);
  }
  const isBare = lines.length === 0 && status === 'done';
  return isBare
    ? [['No evidence: no request was seen to leave, and no line of a screen holds the answer.', 'dim']]
    : lines;
}

/** What a person watching a run is told of an event, if anything. */
export function showEvent(event: RunEvent): [text: string, tone?: Tone][] {
  const numbered = (text: string) => `${String(event.step).padStart(3)} ${shorten(text, 400)}`;
  switch (event.type) {
    case 'resumed':
      return [[`Resumed after step ${event.step}.`]];
    case 'switched':
      return [[numbered(`${event.to} takes over from ${event.from}. ${event.reason}`), 'yellow']];
    case 'matched': {
      const values = Object.entries(event.values).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
      return [[`Using the kept script "${event.skill}"${values.length > 0 ? ` with ${values.join(', ')}` : ''}.`]];
    }
    case 'misfit':
      return [
        [
          numbered(`${event.line ? `Line ${event.line}` : 'A line'} no longer fits, so the agent repairs it.`),
          'yellow',
        ],
      ];
    case 'decided':
      return event.thought ? [[numbered(event.thought), 'dim']] : [];
    case 'called': {
      const effect: [string, Tone][] = event.text ? [[indented(event.text), event.ok ? 'dim' : 'red']] : [];
      return [[numbered(event.call), 'cyan'], ...effect];
    }
    case 'computed': {
      const code: [string, Tone][] =
        event.text || event.role !== 'agent' ? [[numbered(event.code.replaceAll('\n', '\n    ')), 'cyan']] : [];
      return event.text ? [...code, [indented(event.text), event.ok ? 'dim' : 'red']] : code;
    }
    case 'visited':
      return [[numbered(`Looked at ${event.title || event.location}`), 'dim']];
    case 'advised':
      return [[numbered(event.text), 'yellow']];
    case 'planned':
      return showPlan(event);
    case 'judged':
      return [[numbered(`The ${event.role}: ${event.verdict.replace('_', ' ')}. ${event.reason}`), 'dim']];
    case 'steered':
      return [[numbered(`You: ${event.text}`)]];
    case 'ended':
      return [
        ...(event.result.downloads ?? []).map((path): [string] => [`Downloaded ${path}`]),
        ...showData(event.result),
        ...showEvidence(event.result),
        [summaryOf(event.result), event.result.status === 'done' ? 'green' : 'red'],
      ];
    default:
      return [];
  }
}
