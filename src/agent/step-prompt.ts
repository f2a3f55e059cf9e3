import { z } from 'zod';
import { ErrandError } from '../core/errors.ts';
import { escapeTags, type Message, message } from '../core/message.ts';
import type { Model } from '../core/model.ts';
import type { Screen } from '../core/screen.ts';
import { plural, shorten } from '../util/text.ts';
import type { Chat } from './ask-model.ts';
import { MalformedRoleReply, roleBinder } from './bind-role.ts';
import { TokenCounter } from './count-tokens.ts';
import { gatherPrompt } from './extension.ts';
import type { StepNotation } from './notation.ts';
import type { RunContext } from './run-context.ts';
import { type StepFacts, stepRequest, userText } from './step-request.ts';

const STEPS_KEPT_WHOLE = 3;
const summaryRole = { name: 'summary', reply: z.object({ summary: z.string() }) };

/** Builds each step's prompt, and shrinks it to the model's window: never the system text or the task. */
export class StepPrompt {
  private readonly run: RunContext;
  private readonly model: Model;
  private readonly tokens: TokenCounter;
  private readonly isPython: boolean;

  constructor(run: RunContext, model: Model, isPython: boolean) {
    this.isPython = isPython;
    this.run = run;
    this.model = model;
    this.tokens = new TokenCounter(model);
    run.history.fitTo(model.contextWindow);
  }

  /** The request, and the screen as far as it shows it. */
  async build(screen: Screen, notation?: StepNotation): Promise<{ chat: Chat; shown: Screen }> {
    const began = performance.now();
    // A grammar has no `at(…)`, so a model that is held to one is not told of it.
    const reader = { eyesight: this.model.eyesight, points: !this.model.constrained };
    const { image, says } = await this.run.operator.illustrate(screen, reader, this.run.signal);
    const { ocrNote } = this.run.operator;
    const facts = { ...(await this.gatherFacts(screen, [...(ocrNote ? [ocrNote] : []), ...says])), notation };
    for (const shrink of this.shrinkers(facts)) {
      const chat = this.render(facts);
      const fits = await this.tokens.fits(chat.messages, image);
      if (fits) return { chat: { ...chat, image, ms: performance.now() - began }, shown: facts.screen };
      await shrink();
    }
    const needed = await this.tokens.count(this.render(facts).messages);
    throw new ErrandError(
      'input',
      `The system text and the task take ${plural(needed, 'token')}, but the model's window leaves room for ` +
        `${this.tokens.limit}. Shorten the task or the prompts, or use a model with a larger --context-window.`,
    );
  }

  private async gatherFacts(screen: Screen, captions: Message[]): Promise<StepFacts> {
    const { run } = this;
    const { history } = run;
    const { blindness, actions } = run.operator;
    const { earlier, briefing, context, recall } = await gatherPrompt(run.extensions, screen);
    return {
      task: run.task,
      surface: run.operator.traits.name,
      settings: run.settings,
      python: this.isPython,
      actions: actions.filter(({ name }) => run.prompts.offers(name)),
      rules: run.rules(),
      earlier,
      briefing,
      history,
      cards: run.prompts.cardsFor(screen),
      recall: await recall(),
      context: [...context, ...(blindness ? [blindness] : []), ...captions],
      readout: history.readout,
      screen,
      cut: [],
      now: run.now(),
      stepsLeft: run.meter.stepsLeft,
    };
  }

  private render(facts: StepFacts): Chat {
    return this.run.prompts.renderChat(stepRequest(facts));
  }

  /** The ways to make room, least harmful first. Each is taken only if the request still does not fit. */
  private *shrinkers(facts: StepFacts): Generator<() => unknown> {
    const cutting = (part: string, change: Partial<StepFacts>) => () =>
      Object.assign(facts, change, { cut: [...new Set([...facts.cut, part])] });
    yield () => this.summarise(STEPS_KEPT_WHOLE, this.tokens.limit / 8);
    while (facts.earlier.length > 0) yield cutting('earlier', { earlier: facts.earlier.slice(1) });
    while (facts.recall.length > 0) yield cutting('recall', { recall: facts.recall.slice(0, -1) });
    while (facts.cards.length > 0) yield cutting('cards', { cards: facts.cards.slice(0, -1) });
    let readout = facts.readout
      .map((said) => (typeof said === 'string' ? said : this.run.prompts.render(said)))
      .join('\n');
    while (readout.length > this.tokens.limit / 2) {
      readout = shorten(readout, Math.floor(readout.length * 0.8));
      yield cutting('readout', { readout: [readout] });
    }
    while (facts.screen.nodes.length > 0) {
      const { nodes, cut = 0 } = facts.screen;
      const kept = Math.floor(nodes.length * 0.85);
      yield cutting('screen', {
        screen: { ...facts.screen, nodes: nodes.slice(0, kept), cut: cut + nodes.length - kept },
      });
    }
    if (readout) yield cutting('readout', { readout: [] });
    yield () => this.summarise(0, 0);
    yield () => undefined;
  }

  /** Folds all but the last `keep` steps into the summary, if that frees more than `worth` tokens. */
  private async summarise(keep: number, worth: number): Promise<void> {
    const { run } = this;
    const { history } = run;
    const steps = history.views.slice(0, Math.max(0, history.views.length - keep));
    if (steps.length === 0) return;
    const maxCharacters = Math.min(4000, Math.floor(this.tokens.limit / 4));
    const input = {
      task: userText(run.task),
      summary: history.summary,
      steps,
      max_words: Math.floor(maxCharacters / 8),
    };
    const content = run.prompts.render(message('roles/summary', input));
    if ((await this.tokens.count([{ role: 'user', content }])) <= worth) return;
    try {
      const { summary } = await roleBinder(run)(summaryRole)(input);
      history.fold(steps.length, escapeTags(shorten(summary, maxCharacters)));
    } catch (error) {
      if (!(error instanceof MalformedRoleReply)) throw error;
      // The prompt still says how many steps are left out.
      history.fold(steps.length, history.summary);
    }
  }
}
