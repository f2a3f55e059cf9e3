import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { EventOf, RunEvent } from '../core/events.ts';
import { appendJsonLine, readJsonLines, refuseNewerFormat } from '../core/json-lines.ts';

export const JOURNAL_VERSION = 1;

/** `started` carries the version and the writer's process; `asked` leaves out the messages that it repeats. */
export type JournalRow = RunEvent & { version?: number; pid?: number; repeats?: number };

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

/** Appends a run's events as they happen, so that a killed process loses none that was emitted. */
export function journalWriter(home: string, run: string): (event: RunEvent) => void {
  const lastAsked = new Map<string, EventOf<'asked'>>();
  const rowOf = (event: RunEvent): JournalRow => {
    if (event.type === 'started') return { version: JOURNAL_VERSION, pid: process.pid, ...event };
    if (event.type !== 'asked') return event;
    const last = lastAsked.get(event.role);
    lastAsked.set(event.role, event);
    const textOf = (asked: EventOf<'asked'> | undefined, index: number) =>
      JSON.stringify([asked?.messages[index], asked?.sources[index]]);
    let repeats = 0;
    while (repeats < event.messages.length && textOf(event, repeats) === textOf(last, repeats)) repeats++;
    return { ...event, repeats, messages: event.messages.slice(repeats), sources: event.sources.slice(repeats) };
  };
  return (event) => appendJsonLine(journalPath(home, run), rowOf(event));
}

export function readJournal(home: string, run: string): RunEvent[] {
  const path = journalPath(home, run);
  const lastAsked = new Map<string, EventOf<'asked'>>();
  return readJsonLines<JournalRow>(path).map(({ version, pid: _pid, repeats = 0, ...event }) => {
    refuseNewerFormat(path, version, JOURNAL_VERSION);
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
