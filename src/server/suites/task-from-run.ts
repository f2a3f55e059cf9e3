import { isDeepStrictEqual } from 'node:util';
import type { RunEvent, RunResult } from '../../core/events.ts';
import { isHandMade } from '../../runs/journal.ts';
import { summariseRun } from '../../runs/list-runs.ts';
import { readOutcome } from '../../runs/outcomes.ts';
import { SCRIPT_MODEL } from '../../runtime/run-request.ts';
import { CATALOG } from '../../runtime/settings.ts';
import { isPortable } from '../../runtime/stored-settings.ts';
import { spacedWords } from '../../util/text.ts';
import { journalOf } from '../recorded.ts';
import { Refusal } from '../refusal.ts';
import { type Services, setupFor } from '../services.ts';
import type { Check } from './checks.ts';

const SHORT_ANSWER_WORDS = 4;
const MAX_FIGURES = 3;
const MAX_LINE = 120;
const MAX_LINES = 30;

/** Where a run began is the task's own field, and the rest would tie the suite's runs to each other or to a person. */
const NOT_OF_A_TASK = ['url', 'session', 'experiment', 'subject', 'learn', 'record', 'headed', 'threads', 'price'];
const NOT_OF_A_COMPARISON = ['scratchMemory', 'freezeMemory', 'contextWindow'];
const ALSO_OF_A_TASK = ['as', 'schema', 'rowSchema', 'allowPath', 'allowApp'];

function openingOf({ home }: Services, run: string) {
  const [first] = journalOf(home, run);
  if (first?.type !== 'started' || first.model === SCRIPT_MODEL || isHandMade(first.model)) {
    throw new Refusal(400, 'No model did this run from a task, so there is no prompt to judge by it.');
  }
  return first;
}

/** The settings that set a run apart from the server's usual ones. Its model is left for a comparison to choose. */
export function taskSettingsOf(services: Services, run: string): Record<string, unknown> {
  const { settings } = openingOf(services, run);
  const usual = setupFor(services, {}).settings;
  const wasVariant = Boolean(settings.experiment || readOutcome(services.home, run).evaluation);
  const profile = wasVariant ? usual.profile : (settings.profile as string[] | undefined);
  // What came with the run's model or profile is left to them.
  const given: Record<string, unknown> = {
    ...setupFor(services, { model: settings.model as string, profile: settings.profile as string[] }).settings,
    profile: usual.profile,
    ...(wasVariant && { strategy: settings.strategy }),
  };
  const belongs = (key: string) =>
    CATALOG.schemas.has(key) &&
    (isPortable(key) || ALSO_OF_A_TASK.includes(key)) &&
    ![...NOT_OF_A_TASK, ...NOT_OF_A_COMPARISON].includes(key);
  return Object.fromEntries(
    Object.entries({ ...settings, profile }).filter(
      ([key, value]) => belongs(key) && !isDeepStrictEqual(value, given[key]),
    ),
  );
}

const CONTROL = /\[\d+\] \w+ "(?:[^"\\]|\\.)*"(?: = "(?:[^"\\]|\\.)*")?(?: options: .*)?/;

/** The stretches of plain words on a printed screen, each with the cell or line that it is part of. */
const textsOf = (screen: string): { text: string; line: string }[] =>
  screen
    .split('\n')
    .slice(1)
    .filter((line) => !/^(In front|More above|More below|Cut):/.test(line))
    .flatMap((line) => line.split(' | '))
    .flatMap((line) =>
      line.split(CONTROL).map((text) => ({ text: text.replace(/^(?:(?!-\d)[\s\p{P}])+|[\s\p{P}]+$/gu, ''), line })),
    )
    .filter(({ text }) => /\S \S/.test(text) && text.length <= MAX_LINE && !/[\\{]/.test(text));

/** What the last screen says that the first did not. The longest part of the line most like the task comes first. */
function newTexts(events: RunEvent[], task: string): string[] {
  const screens = events.flatMap((event) => (event.type === 'observed' ? event.screen : []));
  const old = new Set((screens.length > 1 ? textsOf(screens[0] ?? '') : []).map(({ text }) => text));
  const asked = spacedWords(task);
  const shared = (line: string) =>
    new Set((spacedWords(line).match(/\S{3,}/g) ?? []).filter((word) => asked.includes(` ${word} `))).size;
  const fresh = textsOf(screens.at(-1) ?? '')
    .filter(({ text }) => !old.has(text))
    .sort((a, b) => shared(b.line) - shared(a.line) || b.text.length - a.text.length);
  return [...new Set(fresh.map(({ text }) => text))].slice(0, MAX_LINES);
}

/** Another run words its answer in its own way, so a long one is held only to the figures that the task did not give. */
function answerValues(answer: string, task: string): string[] {
  const bare = answer.trim().replace(/\.$/, '');
  const figuresIn = (text: string) => text.match(/\d+(?:[.,:/-]\d+)*/g) ?? ([] as string[]);
  const figures = [...new Set(figuresIn(bare))].filter((figure) => !figuresIn(task).includes(figure));
  if (figures.length > 0) return figures.slice(0, MAX_FIGURES);
  return bare && bare.split(/\s+/).length <= SHORT_ANSWER_WORDS ? [bare] : [];
}

function proposedChecks({ answer, evidence }: Partial<RunResult>, task: string, texts: string[]): Check[] {
  const on = evidence?.sent.length ? 'screen' : 'answer';
  const values = on === 'screen' ? texts.slice(0, 1) : answerValues(answer ?? '', task);
  return values.map((value) => ({ on, how: 'contains', value }));
}

/** A run as a task. Checks are proposed only from one that ended done and is not known to be wrong. */
export function taskFromRun(services: Services, run: string) {
  const { task, settings } = openingOf(services, run);
  const events = journalOf(services.home, run);
  const { status, ...result } = summariseRun(services.home, run) ?? {};
  const { rating, evaluation } = readOutcome(services.home, run);
  const wentWell = status === 'done' && (rating ? rating === 'good' : evaluation?.passed !== false);
  const began = events.find((event) => event.type === 'observed')?.location;
  const texts = newTexts(events, task);
  const { answer, evidence } = result as Partial<RunResult>;
  return {
    run,
    task,
    url: typeof settings.url === 'string' ? settings.url : /^(https?|file):/.test(began ?? '') ? began : undefined,
    checks: wentWell ? proposedChecks({ answer, evidence }, task, texts) : [],
    settings: Object.keys(taskSettingsOf(services, run)),
    seen: { wentWell, answer, texts, sends: Boolean(evidence?.sent.length), asks: settings.confirmSubmit === true },
  };
}
