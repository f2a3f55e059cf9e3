import { z } from 'zod';
import type { Subgoal } from '../core/events.ts';
import { escapeTags, type Message, mapText, message } from '../core/message.ts';
import { printScreen } from '../core/print-screen.ts';
import type { RoleDefinition } from '../core/role.ts';

import { withoutRefusedImage } from './ask-model.ts';
import { roleBinder, roleRequest } from './bind-role.ts';
import { TokenCounter } from './count-tokens.ts';
import { gatherPrompt } from './extension.ts';
import { LATEST, retellSteps } from './retell-steps.ts';
import type { RunContext } from './run-context.ts';
import { printClock, userText } from './step-request.ts';

/** The characters that one result or page may take, for a role that is told all that it has room for. */
const ROOM = { most: 12_000, least: 300 };
/** However large its window, such a role's question is shortened until it has no more characters than this. */
const MAX_CHARACTERS = 150_000;

/** A sentence or two. The length binds a grammar, but a longer one from another model is no fault. */
export const remark = z.string().meta({ maxLength: 400 });

interface Consultation {
  /**
   * The role's own variables, beside `overview`. A function gives them for the characters that one text may take,
   * and then old results are told at that length too.
   */
  vars?: Record<string, unknown> | ((room: number) => Record<string, unknown>);
  /** How many of the latest steps it is told of. */
  steps: number;
  /** Whether it also gets what guides the agent: earlier tasks, cards and recall. */
  guided?: boolean;
}

/** Subgoals as prompts see them. */
export const subgoalViews = (subgoals: readonly Subgoal[]) =>
  mapText(
    subgoals.map(({ id, goal, offScreen, python = false, status, result = '' }) => ({
      id,
      goal,
      off_screen: offScreen,
      python,
      status,
      result,
    })),
    escapeTags,
  );

/** What became of the subgoals that are over. */
export const outcomes = ({ plan }: RunContext): Message[] =>
  plan.over.length > 0 ? [message('plan/outcomes', { subgoals: subgoalViews(plan.over) })] : [];

/** Asks a role about the run as it stands. It gets a fresh look, in an `overview` cut to fit its model's window. */
export const consult = <Out>(run: RunContext, role: RoleDefinition<Out>, asked: Consultation): Promise<Out> =>
  withoutRefusedImage(() => consultOnce(run, role, asked));

async function consultOnce<Out>(run: RunContext, role: RoleDefinition<Out>, asked: Consultation): Promise<Out> {
  const { extensions, operator, history } = run;
  let screen = await operator.look(run.signal);
  const model = await run.modelFor(role.name);
  const { image } = await operator.illustrate(screen, { eyesight: model.eyesight, points: false }, run.signal);
  const taken = [...history.steps, ...(history.underReview?.output ? [history.underReview] : [])];
  let steps = taken.slice(Math.max(0, taken.length - asked.steps));
  const { vars } = asked;
  let room = typeof vars === 'function' ? ROOM.most : undefined;
  const { earlier, briefing, context, recall } = await gatherPrompt(extensions, screen);
  let guidance = asked.guided
    ? [...run.prompts.cardsFor(screen), ...(await recall()), ...mapText(earlier, escapeTags).reverse()]
    : [];
  const lasting = {
    task: userText(run.task),
    note: run.settings.note && userText(run.settings.note),
    steering: history.steering,

    facts: [...briefing, ...outcomes(run), ...context, ...(operator.blindness ? [operator.blindness] : [])],
    now: printClock(run.now()),
  };
  const tokens = new TokenCounter(model);

  for (;;) {
    const overview = message('overview', {
      ...lasting,
      guidance,
      steps: retellSteps(run.prompts, steps, room),
      screen: printScreen(screen),
    });
    const input = { ...(typeof vars === 'function' ? vars(room ?? 0) : vars), overview };
    const content = run.prompts.render(roleRequest(run, role, input));
    const spent = guidance.length + steps.length + screen.nodes.length === 0;
    const fits = () => tokens.fits([{ role: 'user', content }], image);
    if (room && room > ROOM.least && (content.length > MAX_CHARACTERS || !(await fits()))) {
      room = Math.floor(room * 0.6);
      continue;
    }
    if (spent || (await fits())) return operator.redact(await roleBinder(run, image)(role)(input));
    const { nodes, cut = 0 } = screen;
    const kept = Math.floor(nodes.length * 0.8);
    if (guidance.length > 0) guidance = guidance.slice(0, -1);
    else if (steps.length > LATEST.steps || nodes.length === 0) steps = steps.slice(Math.ceil(steps.length / 4));
    else screen = { ...screen, nodes: nodes.slice(0, kept), cut: cut + nodes.length - kept };
  }
}
