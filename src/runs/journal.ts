import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ErrandError, explainFileError } from '../core/errors.ts';
import { type EventOf, type RunEvent, withEvidence } from '../core/events.ts';
import { appendJsonLine, parseJsonLines, readJsonLines, refuseNewerFormat } from '../util/json-lines.ts';
import { isLocked, takeLock } from '../util/take-lock.ts';

export const JOURNAL_VERSION = 1;

/** The model's name in a run whose calls come from a client. It has no task and no answer. */
export const CLIENT_MODEL = 'hand';

/** The model's name in a recording of what a person did. Its task may be empty. */
export const PERSON_MODEL = 'person';

/** Whether a run's calls were chosen outside Errand, so that it has no agent to resume or to judge. */
export const isHandMade = (model: string): boolean => model === CLIENT_MODEL || model === PERSON_MODEL;

/**
 * `started` and `resumed` carry the version; `asked` leaves out the messages that it repeats. A line that was
 * rewritten starts with `was`, its first length in bytes.
 */
export type JournalRow = RunEvent & { version?: number; repeats?: number; was?: number };

/** Sorts by time, and is short enough to type. */
export function newRunId(): string {
  const time = new Date()
    .toISOString()
    .replace(/[-:]|\..*/g, '')
    .replace('T', '-');
  return `${time}-${randomBytes(3).toString('hex')}`;
}

export const runFolder = (home: string, run: string): string => join(home, 'runs', run);

export const journalPath = (home: string, run: string): string => join(runFolder(home, run), 'journal.jsonl');

export const isOpening = (event: RunEvent): event is EventOf<'started' | 'resumed'> =>
  event.type === 'started' || event.type === 'resumed';

/** The side panel names its conversations so. Such a run worked in the user's own browser, with their sign-ins. */
export const isFromSidePanel = ({ settings }: EventOf<'started' | 'resumed'>): boolean =>
  /^panel-[\da-f-]{36}$/.test(String(settings.session));

const lockPath = (home: string, run: string): string => join(runFolder(home, run), 'running.lock');

export const isRunning = (home: string, run: string): boolean => isLocked(lockPath(home, run));

/** Makes this process the journal's only writer. Returns the function that releases it. */
export function claimRun(home: string, run: string): () => void {
  try {
    mkdirSync(runFolder(home, run), { recursive: true });
    const release = takeLock(lockPath(home, run));
    if (release) return release;
  } catch (error) {
    throw explainFileError(error, runFolder(home, run));
  }
  throw new ErrandError('input', `Run ${run} is still running. Stop it first.`);
}

/** Turns a run's events, given in order, into its journal's rows. */
export function journalRows(): (event: RunEvent) => JournalRow {
  const lastAsked = new Map<string, EventOf<'asked'>>();
  return (event) => {
    if (isOpening(event)) return { version: JOURNAL_VERSION, ...event };
    if (event.type !== 'asked') return event;
    const last = lastAsked.get(event.role);
    lastAsked.set(event.role, event);
    const textOf = (asked: EventOf<'asked'> | undefined, index: number) =>
      JSON.stringify([asked?.messages[index], asked?.sources[index]]);
    let repeats = 0;
    while (repeats < event.messages.length && textOf(event, repeats) === textOf(last, repeats)) repeats++;
    return { ...event, repeats, messages: event.messages.slice(repeats), sources: event.sources.slice(repeats) };
  };
}

/** The run that a journal's text is of, if its start is there. */
export function runOfJournal(text: string): string | undefined {
  const [first] = parseJsonLines<RunEvent>(text.split('\n', 1).join());
  return first?.type === 'started' && /^\w[\w-]*$/.test(first.run) ? first.run : undefined;
}

/** Appends a run's events as they happen, so that a killed process loses none that was emitted. */
export function journalWriter(home: string, run: string): (event: RunEvent) => void {
  const rowOf = journalRows();
  return (event) => appendJsonLine(journalPath(home, run), rowOf(event), event.type === 'calling' && event.sends);
}

export function readJournal(home: string, run: string): RunEvent[] {
  const path = journalPath(home, run);
  const lastAsked = new Map<string, EventOf<'asked'>>();
  return readJsonLines<JournalRow>(path).map(({ version, repeats = 0, was: _was, ...event }) => {
    refuseNewerFormat(path, version, JOURNAL_VERSION);
    if (event.type === 'ended') return { ...event, result: withEvidence(event.result) };
    if (event.type !== 'asked') return event;
    const { messages = [], sources = [] } = lastAsked.get(event.role) ?? {};
    const whole = {
      ...event,
      messages: [...messages.slice(0, repeats), ...event.messages],
      sources: [...sources.slice(0, repeats), ...event.sources],
    };
    lastAsked.set(event.role, whole);
    return whole;
  });
}
