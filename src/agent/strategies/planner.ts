import { z } from 'zod';
import { descriptionOf, type Ending, signatureOf } from '../../core/action.ts';
import { escapeTags } from '../../core/message.ts';
import { MalformedRoleReply } from '../bind-role.ts';
import { consult, outcomes, remark, subgoalViews } from '../consult.ts';
import type { RunContext } from '../run-context.ts';
import { userText } from '../step-request.ts';
import { linkPlan } from './link-plan.ts';

const MAX_SUBGOALS = 20;
const STEPS_TOLD_WHEN_STUCK = 6;

const goal = z.string().trim().min(1).max(500);

type Written = { goal: string; off_screen?: boolean | undefined; python?: boolean | undefined };

function plannerRole(isFirst: boolean, canScript: boolean, canLoop: boolean) {
  const flag = z.boolean().optional();
  const shape = { goal, ...(canScript && { off_screen: flag }), ...(canLoop && { python: flag }) };
  const subgoal = z.object(shape) as z.ZodType<Written>;
  const next = isFirst ? z.enum(['plan', 'fail']) : z.enum(['keep', 'plan', 'finish', 'fail']);
  const subgoals = z.array(subgoal).max(MAX_SUBGOALS).optional();
  return { name: 'planner', reply: z.object({ reason: remark.optional(), next, subgoals }) };
}

/** The calls that extensions add. A planner can guess what a surface offers, but not these. */
function extraCalls({ extensions, operator }: RunContext) {
  const added = new Set(extensions.flatMap((extension) => extension.actions ?? []).map(({ name }) => name));
  return operator.actions
    .filter(({ name, ends }) => added.has(name) && !ends)
    .map((action) => ({ signature: signatureOf(action), description: descriptionOf(action) }));
}

/**
 * Has the planner write or revise the plan. `trouble` says what has just gone wrong; then only what depends on a
 * failed subgoal is open to change. Resolves to an ending if the planner gives up.
 */
export async function revisePlan(run: RunContext, trouble: string | undefined): Promise<Ending | undefined> {
  const { plan } = run;
  const isFirst = plan.subgoals.length === 0;
  const canScript = run.offScreen !== undefined;
  // A model that needs a grammar writes no loops.
  const canLoop = run.sandbox !== undefined && !(await run.modelFor('executor')).constrained;
  const { pending, blocked } = plan;
  const troubled = trouble !== undefined || blocked.length > 0;
  const open = troubled ? blocked : pending;
  const vars = {
    task: userText(run.task),
    outcomes: outcomes(run),
    first: isFirst,
    trouble: trouble && escapeTags(trouble),
    open: subgoalViews(open),
    kept: subgoalViews(pending.filter((subgoal) => !open.includes(subgoal))),
    calls: extraCalls(run),
    can_script: canScript,
    can_loop: canLoop,
  };
  const steps = troubled ? STEPS_TOLD_WHEN_STUCK : 0;
  const role = plannerRole(isFirst, canScript, canLoop);
  const reply = await consult(run, role, { vars, steps, guided: true }).catch((error) => {
    // A plan that is going well needs no revision.
    if (error instanceof MalformedRoleReply && !isFirst && !troubled) return undefined;
    throw error;
  });
  if (!reply) return undefined;
  if (reply.next === 'fail') return { status: 'failed', answer: reply.reason || 'The planner found no way to do it.' };
  if (reply.next === 'plan') {
    const drafts = (reply.subgoals ?? []).map(({ goal, off_screen, python }) => ({
      goal,
      offScreen: off_screen ?? false,
      ...(python && !off_screen && { python }),
    }));
    if (plan.replace(open, drafts) && run.settings.graph) await linkPlan(run);
  } else plan.replace(reply.next === 'finish' ? pending : blocked, []);
  return undefined;
}
