import type { CallResult } from '../../../agent/call-result.ts';
import type { Step } from '../../../agent/history.ts';
import type { RunContext } from '../../../agent/run-context.ts';
import type { Literal } from '../../../core/call.ts';
import { controlById, referenceTo } from '../../../core/find-control.ts';
import { printScreen } from '../../../core/print-screen.ts';
import type { Sent } from '../../../core/request.ts';
import type { Screen } from '../../../core/screen.ts';
import type { Survey, SurveyNode } from '../../../core/survey.ts';
import { readRules } from '../guide/read-task.ts';
import { GiveUp } from './give-up.ts';

/** The user has spoken, so the reading of the task no longer holds. */
export class Steered extends Error {}

/** Makes the explorer's calls through the operator, as steps of the run, so that every guard and record applies. */
export class Driver {
  /** How many forms and controls have been set to work. A move or a sign-in does not count. */
  deeds = 0;
  /** What the calls since the last `takeSent` have sent. */
  private sent: Sent[] = [];
  /** The tab is on a page that no recorded call led to. */
  private isAstray = false;
  private step: Step | undefined;
  private readonly run: RunContext;

  constructor(run: RunContext) {
    this.run = run;
  }

  /** A step is one stage of the work, such as a search or a form, however many calls that takes. */
  async beginStep(): Promise<void> {
    this.endStep();
    const { run } = this;
    if (run.inbox.length > 0) throw new Steered();
    run.meter.beginStep();
    this.step = { number: run.meter.steps, thought: '', action: '', results: [], advice: [] };
    await this.announce();
    for (const extension of run.extensions) await extension.beganStep?.();
  }

  /** Records the screen, as the loop does before each decision. An export reads from it what a call was made on. */
  async announce(): Promise<void> {
    const screen = await this.screen();
    this.run.emit({ type: 'observed', location: screen.location, screen: printScreen(screen) });
  }

  endStep(): void {
    const { step } = this;
    this.step = undefined;
    if (step?.results[0]) this.run.history.add({ ...step, action: step.results.map(({ call }) => call).join('\n') });
  }

  screen = (): Promise<Screen> => this.run.operator.current(this.run.signal);

  async survey(): Promise<Survey> {
    const survey = await this.run.operator.survey(this.run.signal);
    if (!survey) throw new GiveUp(`The page at ${(await this.screen()).location} could not be read.`);
    return survey;
  }

  /** Looks at another page, with no call in the journal: a script that is made from the run need not repeat it. */
  async peek(url: string): Promise<Survey | undefined> {
    this.isAstray = true;
    return this.run.operator.peek(url, this.run.signal);
  }

  /** Goes to a page for good, unless recorded calls have led there. */
  async goTo(url: string): Promise<Survey> {
    if (this.isAstray || (await this.screen()).location !== url) await this.must('navigate', [url]);
    this.isAstray = false;
    return this.survey();
  }

  /** Scrolls to a control of the latest survey, unless it is in view. */
  async show({ id = 0 }: Partial<SurveyNode>): Promise<void> {
    if (!controlById(await this.screen(), id)) await this.run.operator.reveal(id, this.run.signal);
  }

  /** Makes a call on a control of the latest survey, or gives up. */
  async use(name: string, { id = 0, name: label }: Partial<SurveyNode>, ...rest: Literal[]): Promise<CallResult> {
    if (name === 'click' && label) this.requireAllowed(label);
    await this.show({ id });
    const screen = await this.screen();
    const control = controlById(screen, id);
    return this.must(name, [control ? referenceTo(screen, control) : id, ...rest]);
  }

  requireAllowed(control: string): void {
    if (readRules(this.run).forbids(control)) throw new GiveUp(`Your note or rules forbid "${control}".`);
  }

  async must(name: string, args: Literal[]): Promise<CallResult> {
    const result = await this.run.operator.perform({ name, args, keywords: {} }, this.run.signal);
    this.step?.results.push(result);
    this.sent.push(...result.sent.filter(({ isBeacon }) => !isBeacon));
    if (result.ok) return result;
    throw new GiveUp(`${result.call} failed: ${result.says.map((said) => this.run.prompts.render(said)).join(' ')}`);
  }

  /** Whether a call since the last `takeSent` has sent anything but a GET. */
  get hasSent(): boolean {
    return this.sent.some(({ method }) => method !== 'GET');
  }

  takeSent = (): Sent[] => this.sent.splice(0);
}
