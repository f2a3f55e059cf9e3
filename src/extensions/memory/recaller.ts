import type { RunContext } from '../../agent/run-context.ts';
import { type Call, ControlReference, type Literal, printCall } from '../../core/call.ts';
import { shortLabelOf } from '../../core/control-labels.ts';
import { findControls } from '../../core/find-control.ts';
import { escapeTags, type Message, mapText, message } from '../../core/message.ts';
import type { Screen } from '../../core/screen.ts';
import type { Hit } from '../../retrieval/store.ts';
import { shorten } from '../../util/text.ts';
import type { Details, MemoryKind } from './memory.ts';
import { fitCalls, nextCall } from './next-call.ts';
import type { Recollection } from './recollection.ts';
import { tell } from './tell.ts';
import { pageOf, siteOf } from './worked-example.ts';

const MOST_FACTS = 4;
/** Of each kind of experience. */
const MOST_OTHERS = 2;
const CANDIDATES = 20;
/** Advice for another task misleads more than a stray fact does, so experience must clear a higher floor. */
const EXPERIENCE_MARGIN = 0.2;
/** A fact that a task needs is seldom worded like it: with MiniLM, the cosine of such a pair is often just 0.3. */
const FACT_ALLOWANCE = 0.05;
const BONUS = { samePage: 0.3, sameSite: 0.1 };
const GIST_CHARACTERS = 200;

/** What a screen is about, in few words. */
function gistOf({ title, nodes }: Screen): string {
  const headings = nodes.filter(({ role }) => role === 'heading').map(({ name }) => name);
  return shorten([...new Set([title, ...headings])].join('. '), GIST_CHARACTERS);
}

/** The call as a guided model writes it. */
function withLabels(call: Call, screen: Screen): Call {
  const convert = (value: Literal): Literal => {
    const [control] = value instanceof ControlReference ? findControls(screen, value) : [];
    return control ? shortLabelOf(screen, control) : value;
  };
  return { ...call, args: call.args.map(convert) };
}

/** Finds, unasked, what a store holds that bears on a run as it stands. It asks no model. */
export class Recaller {
  private readonly recollection: Recollection;
  private readonly run: RunContext;
  private readonly settings: { relevance: number; guide: boolean };

  constructor(recollection: Recollection, run: RunContext, settings: Recaller['settings']) {
    this.recollection = recollection;
    this.run = run;
    this.settings = settings;
  }

  /** Best first. */
  async recall(screen: Screen): Promise<Message[]> {
    const { task, plan, history, operator } = this.run;
    const goal = plan.current?.goal;
    const subjects = [task, goal, history.steering.at(-1), gistOf(screen), history.steps.at(-1)?.thought];
    const facts = await this.relevant('fact', subjects, screen);
    const solutions = await this.relevant(goal ? 'subgoal' : 'lesson', [goal ?? task], screen);
    // With a plan, examples reach the planner as advice.
    const examples = plan.inUse ? [] : await this.examples(screen);
    return operator.redact([...tell([...facts.slice(0, MOST_FACTS), ...solutions.slice(0, MOST_OTHERS)]), ...examples]);
  }

  /** The experience on a subject. */
  async research(query: string): Promise<Message[]> {
    const best = async (kind: MemoryKind) => (await this.relevant(kind, [query, this.run.task])).slice(0, MOST_OTHERS);
    return tell([...(await best('lesson')), ...(await best('example'))]);
  }

  private async examples(screen: Screen): Promise<Message[]> {
    const { task, history } = this.run;
    const hits = await this.relevant('example', [task], screen);
    if (hits.length === 0) return [];
    const examples = hits.map(({ text, data: { site = '', calls = [] } }) => ({ task: text, site, calls }));
    const made = history.steps
      .flatMap(({ results }) => results.flatMap(({ ok, bound }) => (ok && bound ? [bound] : [])))
      .map(({ action, targets }) => ({ name: action.name, control: [...targets.values()][0] }));
    // A bare call carries no mark of where it is from, so one site's example never gives one for another site.
    const [next] = examples
      .filter(({ site }) => site === siteOf(screen.location))
      .sort((a, b) => a.calls.length - b.calls.length)
      .flatMap((example) => nextCall(fitCalls(example, task), made, task, screen) ?? []);
    const vars = {
      examples: examples.slice(0, MOST_OTHERS),
      next: next && printCall(this.settings.guide ? withLabels(next, screen) : next),
    };
    return [message('memory/examples', mapText(vars, escapeTags))];
  }

  /** Best first. */
  private async relevant(kind: MemoryKind, subjects: (string | undefined)[], screen?: Screen): Promise<Hit<Details>[]> {
    const { signal } = this.run;
    const floor = Math.min(1, this.settings.relevance + (kind === 'fact' ? 0 : EXPERIENCE_MARGIN));
    const hits = [];
    for (const subject of subjects) {
      if (subject?.trim()) hits.push(...(await this.recollection.search(subject, CANDIDATES, kind, signal)));
    }
    const worth = ({ score, data }: Hit<Details>) =>
      score +
      (screen && data.start === pageOf(screen.location) ? BONUS.samePage : 0) +
      (screen && data.site === siteOf(screen.location) ? BONUS.sameSite : 0);
    const clears = ({ relevance, cosine }: Hit<Details>) =>
      relevance >= floor || (kind === 'fact' && cosine > 0 && cosine + FACT_ALLOWANCE >= floor);
    const best = hits.filter(clears).sort((a, b) => worth(b) - worth(a));
    return [...new Map(best.map((hit) => [hit.id, hit])).values()];
  }
}
