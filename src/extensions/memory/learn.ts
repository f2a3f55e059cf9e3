import { z } from 'zod';
import { MalformedRoleReply } from '../../agent/bind-role.ts';
import { userText } from '../../agent/step-request.ts';
import type { RunEvent, RunResult } from '../../core/events.ts';
import { escapeTags, mapText, message } from '../../core/message.ts';
import type { RoleDefinition } from '../../core/role.ts';
import { shorten } from '../../util/text.ts';
import type { RunExtensionHost } from '../common/extension-host.ts';
import type { NewMemo } from './memory.ts';
import type { Recollection } from './recollection.ts';
import { MAX_TASK_CHARACTERS, siteOf } from './worked-example.ts';

const MAX_FACTS = 5;
const MAX_SENTENCE_CHARACTERS = 400;
const MAX_CALL_CHARACTERS = 300;
const MAX_CALLS_TOLD = 60;

const lessonRole = { name: 'lesson', reply: z.object({ worked: z.string(), failed: z.string() }) };
const subgoalRole = { name: 'subgoal-summary', reply: z.object({ summary: z.string() }) };
const factsRole = {
  name: 'facts',
  reply: z.object({ facts: z.array(z.object({ fact: z.string(), site: z.string() })) }),
};

const brief = (text: string): string => shorten(text.trim(), MAX_SENTENCE_CHARACTERS);

/** Each call with the site that it was made on, and the subgoal that it served. */
function callsOf(events: readonly RunEvent[]) {
  let site = '';
  let subgoal: number | undefined;
  return events.flatMap((event) => {
    if (event.type === 'observed') site = siteOf(event.location);
    if (event.type === 'planned') subgoal = event.subgoals.find((one) => one.status === 'active' && !one.offScreen)?.id;
    if (event.type !== 'called') return [];
    const [call = '', text = ''] = [event.call, event.text].map((part) => shorten(part, MAX_CALL_CHARACTERS));
    return [{ call, text, ok: event.ok, site, subgoal }];
  });
}

/** Has models write a run's lesson, a summary of each subgoal and lasting facts, and keeps them. */
export async function learn(
  { run, prompts, reporter }: RunExtensionHost,
  recollection: Recollection,
  events: readonly RunEvent[],
  result: RunResult,
): Promise<void> {
  const { task, plan, operator, modelFor, signal } = run;
  const calls = callsOf(events);
  const sites = [...new Set(calls.map(({ site }) => site))];
  const success = result.status === 'done';

  async function ask<Out>(role: RoleDefinition<Out>, goal: string, done: boolean, outcome: string, made = calls) {
    // A call is at most 200 tokens, and the record may take half of the window.
    const room = Math.min(MAX_CALLS_TOLD, Math.ceil((await modelFor(role.name)).contextWindow / 400));
    const steps = made.slice(-room).map(({ subgoal: _, ...step }) => step);
    const told = mapText({ steps, outcome: brief(outcome) }, escapeTags);
    const record = message('memory/record', { ...told, task: userText(shorten(goal, MAX_TASK_CHARACTERS)), done });
    try {
      return await run.role(role)({ record });
    } catch (error) {
      if (!(error instanceof MalformedRoleReply)) throw error;
      reporter.notice(error.message);
      return undefined;
    }
  }
  const keep = (memo: Omit<NewMemo, 'source'>) =>
    recollection.save(operator.redact({ site: sites.join(', '), ...memo, source: 'run', run: run.id }), signal);

  const lesson = await ask(lessonRole, task, success, result.answer);
  const advice = lesson && prompts.render(message('memory/lesson', mapText(lesson, brief))).trim();
  if (advice) await keep({ kind: 'lesson', text: shorten(task, MAX_TASK_CHARACTERS), advice, success });
  for (const { id, goal, status, result: outcome = '' } of plan.over) {
    const own = calls.filter(({ subgoal }) => subgoal === id);
    const summary = (await ask(subgoalRole, goal, status === 'done', outcome, own))?.summary.trim();
    if (summary) await keep({ kind: 'subgoal', text: goal, advice: brief(summary), success: status === 'done' });
  }
  const facts = (await ask(factsRole, task, success, result.answer))?.facts ?? [];
  for (const { fact, site } of facts.filter(({ fact }) => fact.trim()).slice(0, MAX_FACTS)) {
    await keep({ kind: 'fact', text: brief(fact), ...(sites.includes(site) && { site }) });
  }
}
