import { escapeTags, mapText } from '../../core/message.ts';
import type { RoleBinder } from '../../core/role.ts';
import type { Prompts } from '../../prompts/prompts.ts';
import { shorten } from '../../util/text.ts';
import { stepsForModel } from '../judge.ts';
import { readSteps } from '../read-steps.ts';
import type { Trial } from '../trial.ts';
import { editableText, type Proposal, proposalSchema } from './apply-edits.ts';

/** A proposal that was turned down, and why. */
export interface Rejection extends Proposal {
  /** What kept it from being tried. */
  fault?: string;
  /** How many more runs passed with it than without. */
  gain?: number;
}

interface Brief {
  prompts: Prompts;
  failures: Trial[];
  rejected: Rejection[];
  home: string;
  /** How many characters the failures may take, and the prompts as many. */
  room: number;
}

const MAX_FAILURES = 8;

/** The items, in order, that fit together. The first always does. */
function fitting<Item>(items: Item[], room: number): Item[] {
  let used = 0;
  return items.filter((item, index) => {
    const { length } = JSON.stringify(item);
    if (index > 0 && used + length > room) return false;
    used += length;
    return true;
  });
}

/** Has a model read failed runs, and the prompts that they were given, and suggest edits. */
export function propose(role: RoleBinder, { prompts, failures, rejected, home, room }: Brief): Promise<Proposal> {
  const oneEach = [...new Map(failures.map((trial) => [trial.task, trial])).values()].slice(0, MAX_FAILURES);
  const runs = oneEach.map((trial) => ({ trial, record: readSteps(home, trial.run) }));
  const told = runs.map(({ trial, record }) => ({
    task: shorten(record.task, 500),
    steps: stepsForModel(record).map((step) => ({
      ...step,
      thought: shorten(record.steps.findLast(({ number }) => number === step.number)?.thought ?? '', 400),
    })),
    screen: shorten(record.steps.at(-1)?.screen ?? '', 1200),
    reason: shorten(trial.reason ?? '', 400),
  }));
  const used = prompts.catalogue.files().filter(({ path }) => runs.some(({ record }) => record.files.has(path)));
  const names = [...new Set(['system', 'behaviour', ...used.map(({ name }) => name)])];
  // Those at the top shape every step, so they come first when room is short.
  const files = names
    .sort((a, b) => Number(a.includes('/')) - Number(b.includes('/')))
    .map((name) => ({ name, text: editableText(prompts, name) ?? '' }));
  return role({ name: 'improve', reply: proposalSchema })({
    files: fitting(files, room),
    failures: mapText(fitting(told, room), escapeTags),
    rejected: rejected.map(({ edits, fault, gain }) => ({ edits: escapeTags(JSON.stringify(edits)), fault, gain })),
  });
}
