import { statSync } from 'node:fs';
import { z } from 'zod';
import type { EventOf, RunEvent } from '../core/events.ts';
import { journalPath, readJournal } from '../runs/journal.ts';
import { Refusal } from './refusal.ts';
import type { Services } from './services.ts';

/** Stepping through a run asks for the same journal again and again. */
let lastRead: { path: string; size: number; events: RunEvent[] } | undefined;

export function journalOf(home: string, run: string): RunEvent[] {
  const path = journalPath(home, run);
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  if (size === undefined) throw new Refusal(404, `There is no run "${run}".`);
  if (lastRead?.path !== path || lastRead.size !== size) lastRead = { path, size, events: readJournal(home, run) };
  return lastRead.events;
}

interface Exchange {
  asked: EventOf<'asked'>;
  replied?: EventOf<'replied'>;
}

/** A step's requests to models, each with its reply if it had one. */
export function exchangesOf({ home }: Services, run: string, step: number): Exchange[] {
  const events = journalOf(home, run).filter((event) => event.step === step);
  if (events.length === 0) throw new Refusal(404, `Run ${run} has no step ${step}.`);
  const exchanges: Exchange[] = [];
  for (const event of events) {
    if (event.type === 'asked') exchanges.push({ asked: event });
    if (event.type !== 'replied') continue;
    const open = exchanges.findLast(({ asked, replied }) => asked.role === event.role && !replied);
    if (open) open.replied = event;
  }
  return exchanges;
}

const PROMPT_SETTINGS = z.object({
  model: z.string().optional(),
  modelFor: z.record(z.string(), z.string()).optional(),
  profile: z.array(z.string()).optional(),
});

/** The settings that chose a run's prompt layers and models. */
export function settingsOf({ home }: Services, run: string): z.output<typeof PROMPT_SETTINGS> {
  const [first] = journalOf(home, run);
  return (first?.type === 'started' && PROMPT_SETTINGS.safeParse(first.settings).data) || {};
}
