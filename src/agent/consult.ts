import { z } from 'zod';
import type { Subgoal } from '../core/events.ts';
import { escapeTags, type Message, mapText, message } from '../core/message.ts';
import { printScreen } from '../core/print-screen.ts';
import type { RoleDefinition } from '../core/role.ts';
import { shorten } from '../util/text.ts';
import { withoutRefusedImage } from './ask-model.ts';
import { roleBinder, roleRequest } from './bind-role.ts';
import { TokenCounter } from './count-tokens.ts';
import { gatherPrompt } from './extension.ts';
import type { Step } from './history.ts';
import type { RunContext } from './run-context.ts';
import { printClock, userText } from './step-request.ts';

const CHARACTERS_A_RESULT = 500;
/** The latest results are told at more length, as a claim may rest on what was just read. */
const LATEST = { steps: 3, characters: 6000 };

/** A sentence or two. The length binds a grammar, but a longer one from another model is no fault. */
export const remark = z.string().meta({ maxLength: 400 });

interface Consultation {
  /** The role's own variables, beside `overview`. */
  vars?: Record<string, unknown>;
  /** How many of the latest steps it is told of. */
  steps: number;
  /** Whether it also gets what guides the agent: earlier tasks, cards and recall. */
  guided?: boolean;
}

/** Subgoals as prompts see them. */
export const subgoalViews = (subgoals: readonly Subgoal[]) =>
  mapText(
    subgoals.map(({ id, goal, offScreen, status, result = '' }) => ({
      id,
      goal,
      off_screen: offScreen,
      status,
      result,
    })),
    escapeTags,
  );

/** What became of the subgoals that are over. */
export const outcomes = ({ plan }: RunContext): Message[] =>
  plan.over.length > 0 ? [message('plan/outcomes', { subgoals: subgoalViews(plan.over) })] : [];

function retell({ prompts }: RunContext, steps: Step[]) {
  return steps.map(({ number, thought, results, advice }, index) => {
    const length = index < steps.length - LATEST.steps ? CHARACTERS_A_RESULT : LATEST.characters;
    const tell = (says: Message[]) => shorten(says.map((said) => prompts.render(said)).join(' '), length);
    return {
      number,
      thought: escapeTags(shorten(thought, CHARACTERS_A_RESULT)),
      results: results.map(({ call, ok, says }) => ({ call: shorten(call, length), ok, text: tell(says) })),
      advice: tell(advice),
    };
  });
}

/** Asks a role about the run as it stands. It gets a fresh look, in an `overview` cut to fit its model's window. */
export const consult = <Out>(run: RunContext, role: RoleDefinition<Out>, asked: Consultation): Promise<Out> =>
  withoutRefusedImage(() => consultOnce(run, role, asked));

async function consultOnce<Out>(run: RunContext, role: RoleDefinition<Out>, asked: Consultation): Promise<Out> {
  const { extensions, operator, history } = run;
  let screen = await operator.look(run.signal);
  const model = await run.modelFor(role.name);
  const { image } = await operator.illustrate(screen, { eyesight: model.eyesight, points: false }, run.signal);
  let steps = history.steps.slice(Math.max(0, history.steps.length - asked.steps));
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
      steps: retell(run, steps),
      screen: printScreen(screen),
    });
    const input = { ...asked.vars, overview };
    const content = run.prompts.render(roleRequest(run, role, input));
    const spent = guidance.length + steps.length + screen.nodes.length === 0;
    if (spent || (await tokens.fits([{ role: 'user', content }], image))) {
      return operator.redact(await roleBinder(run, image)(role)(input));
    }
    const { nodes, cut = 0 } = screen;
    const kept = Math.floor(nodes.length * 0.8);
    if (guidance.length > 0) guidance = guidance.slice(0, -1);
    else if (steps.length > LATEST.steps || nodes.length === 0) steps = steps.slice(Math.ceil(steps.length / 4));
    else screen = { ...screen, nodes: nodes.slice(0, kept), cut: cut + nodes.length - kept };
  }
}
