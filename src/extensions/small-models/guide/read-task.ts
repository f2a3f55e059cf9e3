import type { RunContext } from '../../../agent/run-context.ts';
import { message } from '../../../core/message.ts';
import { TaskReading } from './task-reading.ts';
import { parseWordLists, type WordLists } from './word-lists.ts';

/** A reading of the user's note and lasting rules, which may forbid what the task allows. */
export function readRules(run: RunContext): TaskReading {
  const rules = run.prompts.render(run.rules());
  return readTask(run, `${run.settings.note ?? ''}\n${rules}`.replaceAll('\n', '. '));
}

const listsOfRuns = new WeakMap<RunContext, WordLists>();

function wordListsOf(run: RunContext): WordLists {
  const text = () => ['words', 'word-meanings'].map((name) => run.prompts.render(message(name))).join('\n');
  const lists = listsOfRuns.get(run) ?? parseWordLists(text());
  listsOfRuns.set(run, lists);
  return lists;
}

/** A reading of the run's task and of all that the user has added to it, or of another text. */
export const readTask = (run: RunContext, text = [run.task, ...run.history.steering].join('\n')): TaskReading =>
  new TaskReading(text, wordListsOf(run));
