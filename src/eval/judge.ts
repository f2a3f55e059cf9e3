import { z } from 'zod';
import { escapeTags, mapText } from '../core/message.ts';
import type { RoleBinder } from '../core/role.ts';
import { shorten } from '../util/text.ts';
import type { RunRecord } from './read-steps.ts';
import type { CheckResult } from './trial.ts';

const STEPS_SHOWN = 12;

const judgeRole = { name: 'judge', reply: z.object({ reason: z.string().max(400), passed: z.boolean() }) };

/** A run's last steps for a model to read, without the agent's thoughts, which are only its word. */
export const stepsForModel = ({ steps }: RunRecord) =>
  steps.slice(-STEPS_SHOWN).map(({ number, action, results }) => ({
    number,
    action: shorten(action, 200),
    result: shorten(results.join(' '), 200),
  }));

export async function judge(
  role: RoleBinder,
  criterion: string,
  run: RunRecord,
  ending: { answer: string; screen: string },
): Promise<CheckResult> {
  const evidence = {
    task: run.task,
    steps: stepsForModel(run),
    answer: shorten(ending.answer, 4000),
    screen: shorten(ending.screen, 8000),
  };
  const { reason, passed } = await role(judgeRole)({ criterion, ...mapText(evidence, escapeTags) });
  return { check: 'judge', passed, detail: `the judge says: ${reason}` };
}
