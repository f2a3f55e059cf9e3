import { type Call, ControlReference, type Literal, printCall } from '../../core/call.ts';
import type { RunEvent, Target } from '../../core/events.ts';
import { CallSyntaxError, parseCalls } from '../../core/parse-calls.ts';
import { shorten } from '../../util/text.ts';
import type { NewMemo } from './memory.ts';

export const MAX_TASK_CHARACTERS = 1000;
const MAX_CALLS = 30;
const MAX_ARGUMENT_CHARACTERS = 300;
/** These belong to one run, and teach nothing about the next. */
const NOT_STEPS = /^(done|fail|remember|propose_rule|\w+_memory)\(/;

/** A page's host, or else the app or program. */
export const siteOf = (location: string): string =>
  shorten(URL.canParse(location) ? new URL(location).hostname || new URL(location).protocol : location, 100);

/** An address without its query, which may hold a token and seldom makes another page. */
export const pageOf = (location: string): string =>
  URL.canParse(location) ? siteOf(location) + shorten(new URL(location).pathname, 200) : siteOf(location);

export function parseCall(text: string): Call | undefined {
  try {
    return parseCalls(text)[0];
  } catch (error) {
    if (error instanceof CallSyntaxError) return undefined;
    throw error;
  }
}

/** Ids mean nothing in another run, so controls go by what they are. */
function lasting(text: string, targets: Target[]): string[] {
  const call = parseCall(text);
  if (!call) return [];
  const left = [...targets];
  const convert = (value: Literal): Literal => {
    const isMeant = ({ id }: Target) => value instanceof ControlReference || [`${id}`, `[${id}]`].includes(`${value}`);
    const [target] = left[0] && isMeant(left[0]) ? left.splice(0, 1) : [];
    if (target) return new ControlReference(target.role, target.name, target.near);
    return typeof value === 'string' ? shorten(value, MAX_ARGUMENT_CHARACTERS) : value;
  };
  const args = call.args.map(convert);
  const keywords = Object.fromEntries(Object.entries(call.keywords).map(([key, value]) => [key, convert(value)]));
  return [printCall({ name: call.name, args, keywords })];
}

/** Typing needs no click on its field before it. */
const onlyFocuses = (call: string, next = ''): boolean =>
  call.startsWith('click(') && next.startsWith(`type(${call.slice('click('.length, -1)},`);

/** The calls that worked in a run, from its journal, which holds no secret. Undefined if there were none. */
export function workedExample(events: readonly RunEvent[]): NewMemo | undefined {
  const started = events.find((event) => event.type === 'started');
  const location = events.find((event) => event.type === 'observed')?.location ?? '';
  const calls: string[] = [];
  let targets: Target[] = [];
  for (const event of events) {
    if (event.type === 'calling') targets = event.targets;
    if (event.type === 'called' && event.ok && !NOT_STEPS.test(event.call)) calls.push(...lasting(event.call, targets));
  }
  const needed = calls.filter((call, at) => !onlyFocuses(call, calls[at + 1]));
  if (!started || calls.length === 0) return undefined;
  return {
    kind: 'example',
    text: shorten(started.task, MAX_TASK_CHARACTERS),
    run: started.run,
    source: 'run',
    site: siteOf(location),
    start: pageOf(location),
    success: true,
    calls: needed.slice(0, MAX_CALLS),
  };
}
