import type { Ending } from '../core/action.ts';
import { ActionError } from '../core/errors.ts';
import { Message, message } from '../core/message.ts';
import type { ModelReply } from '../core/model.ts';
import { askModel, withoutRefusedImage } from './ask-model.ts';
import { CALLS, type Dialect } from './dialect.ts';
import type { Step } from './history.ts';
import { sensibleReplies } from './reply-forms.ts';
import { reviewEnding } from './review-ending.ts';
import { adviceEvent, announceScreen, type RunContext } from './run-context.ts';
import { StepPrompt } from './step-prompt.ts';
import { userText } from './step-request.ts';

/** Look, ask, act, until the agent ends the run. Limits and guards end it by throwing `RunOver`. */
export async function loop(run: RunContext, dialect = CALLS): Promise<Ending> {
  const { operator, extensions, history, signal } = run;
  const model = await run.modelFor('agent');
  const prompt = new StepPrompt(run, model, dialect.isPython);
  for (;;) {
    run.meter.beginStep();
    run.prompts.refresh();
    // A call has just looked for itself; only a step without one needs a new look.
    const acted = history.steps.at(-1)?.results.at(-1)?.bound;
    const screen = await (acted ? operator.current(signal) : operator.look(signal));
    await announceScreen(run, screen);
    deliverInbox(run);

    const notation = run.notation?.forStep(run.task, screen);
    const reply = await withoutRefusedImage(async () => {
      const { chat, shown } = await prompt.build(screen, notation);
      const forms = model.constrained && dialect.forms(sensibleReplies(run, screen, shown, notation), run);
      return askModel(run, 'agent', chat, forms ? { kind: 'forms', forms } : undefined);
    });

    const step = await carryOut(run, reply, dialect);
    const ending = step.results.at(-1)?.ending;
    // The cell that ends the run may have worked out its answer too, and a review must see how.
    history.underReview = ending && step;
    const verdict = ending && (await reviewEnding(run, ending));
    if (verdict instanceof Message) step.advice.push(verdict);
    history.add(step);
    if (verdict && !(verdict instanceof Message)) return verdict;
    try {
      for (const extension of extensions) await extension.stepped?.(step);
    } finally {
      for (const advice of step.advice) run.emit(adviceEvent(run, advice));
    }
  }
}

async function carryOut(run: RunContext, reply: ModelReply, dialect: Dialect): Promise<Step> {
  const step: Step = { number: run.meter.steps, thought: '', action: '', results: [], advice: [] };
  try {
    if (reply.finish === 'length') throw new ActionError(message('errors/reply-cut'));
    await dialect.carryOut(reply.text, step, run);
  } catch (error) {
    if (!(error instanceof ActionError)) throw error;
    step.advice.push(run.operator.admit(error.advice));
  }
  // A call may have made a secret of something that the reply holds.
  return Object.assign(step, run.operator.redact({ thought: step.thought, action: step.action }));
}

function deliverInbox(run: RunContext): void {
  for (const text of run.operator.redact(run.inbox.splice(0))) {
    run.emit({ type: 'steered', text });
    run.history.steering.push(userText(text));
  }
}
