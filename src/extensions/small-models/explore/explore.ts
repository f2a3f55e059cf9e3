import { reviewEnding } from '../../../agent/review-ending.ts';
import type { RunContext } from '../../../agent/run-context.ts';
import type { Ending } from '../../../core/action.ts';
import { Message } from '../../../core/message.ts';
import { hasState } from '../../../core/screen.ts';
import type { Survey } from '../../../core/survey.ts';
import { sitesFolder } from '../../../retrieval/store-paths.ts';
import type { RunExtensionHost } from '../../common/extension-host.ts';
import { openEmbeddings } from '../../common/open-embeddings.ts';
import { NEXT_TRY } from '../caution/work-record.ts';
import { readTask } from '../guide/read-task.ts';
import type { TaskReading } from '../guide/task-reading.ts';
import { Driver, Steered } from './driver.ts';
import { GiveUp } from './give-up.ts';
import { leftOut, unexplained } from './left-out.ts';
import { Likeness } from './likeness.ts';
import { linksOf } from './links.ts';
import { overreach } from './overreach.ts';
import { pursue } from './pursue.ts';
import { readGoals } from './read-goals.ts';
import { signIn, splitSignIn } from './sign-in.ts';
import { SiteMap } from './site-map.ts';
import type { Proof, Toolkit } from './toolkit.ts';

const LEAST_PAGES = 3;

/** Whether there is a site to search, and the task speaks of its records rather than of clicks and keys. */
function isForExploring(survey: Survey, task: TaskReading, signsIn: boolean): boolean {
  const pages = new Set(linksOf(survey).map(({ href }) => href));
  const isGate = signsIn && survey.nodes.some((node) => hasState(node, 'password'));
  return (isGate || pages.size >= LEAST_PAGES) && !task.openers.some((word) => task.lists.operating.includes(word));
}

/** Whether the first page has a form whose button the task's verb names, so that it can be worked step by step. */
const isOnFirstPage = ({ nodes }: Survey, task: TaskReading): boolean =>
  nodes.some(({ submits, editable, name }) => submits && !editable && task.saySame(name, task.openers[0] ?? ''));

async function doTask(kit: Toolkit, proofs: Proof[]): Promise<void> {
  const goals = await readGoals(kit);
  const part = leftOut(goals, kit.task) ?? (await unexplained(goals, kit));
  if (part !== undefined || !goals[0])
    throw new GiveUp(`The embedded model could not work out what to do about "${part ?? kit.text}".`);
  const doubt = overreach(goals, kit.task);
  if (doubt) throw new GiveUp(`The embedded model could not tell for sure ${doubt}.`);
  for (const goal of goals) proofs.push(await pursue(goal, kit));
}

/** Passes an ending through the checks that follow a model's `done`. If the user has spoken, the model goes on. */
async function reviewed(ending: Ending, run: RunContext, stepByStep: () => Promise<Ending>): Promise<Ending> {
  const verdict = await reviewEnding(run, ending);
  if (!(verdict instanceof Message)) return verdict;
  if (run.inbox.length > 0) return stepByStep();
  return { status: 'failed', answer: `${ending.answer}\nNot confirmed: ${run.prompts.render(verdict)}`, unsure: true };
}

/**
 * For a small model on a web site: code searches, fills in and checks, and the model answers small questions.
 * Anywhere else the model goes step by step.
 */
export async function explore(host: RunExtensionHost, stepByStep: () => Promise<Ending>): Promise<Ending> {
  const { run, settings, places } = host;
  const { history } = run;
  const model = await run.modelFor('agent');
  const hasBegun = history.steps.some(({ results }) => results.some(({ bound }) => bound?.action.effect === 'change'));
  const start = model.constrained && !hasBegun ? await run.operator.survey(run.signal) : undefined;
  const { credentials, rest: text } = splitSignIn(run.task, readTask(run));
  const task = readTask(run, text);
  if (!start || !isForExploring(start, task, credentials !== undefined && text !== '') || history.steering[0])
    return stepByStep();

  const driver = new Driver(run);
  const likeness = new Likeness(
    openEmbeddings(settings, host, { download: true, signal: run.signal }),
    task,
    run.signal,
  );
  const siteMap = new SiteMap(
    settings.scratchMemory ? undefined : sitesFolder(places.home, settings.memory),
    settings.freezeMemory,
  );
  const kit: Toolkit = { run, task, text, likeness, driver, siteMap };
  const proofs: Proof[] = [];
  const told = () => proofs.map((proof) => proof.answer).join('\n');
  try {
    if (credentials) await signIn(credentials, run.redaction.names, kit);
    if (text) await doTask(kit, proofs);
    else proofs.push({ answer: `Signed in as ${credentials?.user}.`, seen: [] });
  } catch (error) {
    if (!(error instanceof GiveUp || error instanceof Steered)) throw error;
    const retries = driver.deeds === 0 && !credentials && isOnFirstPage(start, task);
    if (retries) await driver.goTo(start.location);
    driver.endStep();
    if (retries || error instanceof Steered) return stepByStep();
    const done = told() || (driver.deeds > 0 ? '' : 'Nothing was changed.');
    return {
      status: 'failed',
      answer: run.operator.redact([error.message, done, NEXT_TRY].filter(Boolean).join(' ')),
      unsure: true,
    };
  } finally {
    driver.endStep();
  }
  return reviewed(
    run.operator.redact({ status: 'done', answer: told(), seen: proofs.flatMap(({ seen }) => seen) }),
    run,
    stepByStep,
  );
}
