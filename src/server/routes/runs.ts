import { z } from 'zod';
import { isFromSidePanel, isOpening } from '../../runs/journal.ts';
import { notingLimits, optionsToResume } from '../earlier-settings.ts';
import type { LiveRun } from '../live-run.ts';
import { journalOf } from '../recorded.ts';
import { Refusal } from '../refusal.ts';
import { route } from '../route.ts';
import { askedLike, askedRun, checkOptions, optionsOf, settingsInForce } from '../run-settings.ts';
import { runId, runState, runSummary } from '../schemas.ts';
import { streamRun } from '../stream-run.ts';

const MAX_CHARACTERS = 100_000;

const words = z.string().trim().min(1, 'it is empty').max(MAX_CHARACTERS);

const newRun = z.object({ task: words.describe('what to do, in plain language'), ...askedRun.shape });

/** A route that does something to a run of this server's, and replies with its state. */
const control = <Shape extends z.ZodRawShape>(
  summary: string,
  shape: Shape,
  act: (run: LiveRun, input: z.output<z.ZodObject<Shape>>) => unknown,
) =>
  route({
    summary,
    input: z.object({ run: runId, ...shape }),
    reply: runState,
    async handle(given, { runs }) {
      const input = given as z.output<z.ZodObject<Shape>> & { run: string };
      const run = runs.controlled(input.run);
      await act(run, input);
      return run.state;
    },
  });

export const RUN_ROUTES = {
  'POST /runs': route({
    summary: 'Start a run',
    input: newRun,
    reply: z.object({ run: z.string() }),
    status: 201,
    async handle({ task, ...asked }, services) {
      const options = optionsOf(services, asked);
      await checkOptions(services, options);
      return { run: services.runs.start(task, notingLimits(services, options)).id };
    },
  }),
  'POST /settings': route({
    summary: 'The settings that a run would get from this request. It starts nothing',
    input: askedRun,
    reply: z.object({
      settings: askedRun,
      overruled: z.array(z.string()).describe("what was asked for, and an experiment's variant decides otherwise"),
    }),
    handle: (asked, services) => settingsInForce(services, asked),
  }),
  'GET /runs/:run/settings': route({
    summary: 'What to ask for to start a run as this one was started',
    input: z.object({ run: runId }),
    reply: z.object({
      task: z.string(),
      settings: askedRun,
      others: z.array(z.string()).describe('the names of the settings that come with "like"'),
      sidePanel: z.boolean().describe("it worked in the user's own browser"),
    }),
    handle({ run }, services) {
      const { task } = services.runs.stateOf(run);
      const opening = services.runs.summaryOf(run) && journalOf(services.home, run).find(isOpening);
      return { task, ...askedLike(services, run), sidePanel: opening ? isFromSidePanel(opening) : false };
    },
  }),
  'GET /runs/:run': route({
    summary: "A run's state and, once it has begun, its summary",
    input: z.object({ run: runId }),
    reply: runSummary.partial().extend({ run: z.string(), state: runState }),
    handle: ({ run }, { runs }) => ({ ...runs.summaryOf(run), run, state: runs.stateOf(run) }),
  }),
  'GET /runs/:run/events': route({
    summary: "A run's events and changes of state, from the first or from Last-Event-ID",
    input: z.object({ run: runId }),
    reply: 'text/event-stream',
    handle({ run }, services, context) {
      const last = context.req.header('last-event-id') || '0';
      if (!/^\d{1,15}$/.test(last)) throw new Refusal(400, 'Last-Event-ID must be the id of an event of this run.');
      return streamRun(context, services, run, Number(last));
    },
  }),
  'POST /runs/:run/steer': control(
    'Give the agent a message, before it sends anything more',
    { text: words },
    (run, { text }) => run.steer(text),
  ),
  'POST /runs/:run/answer': control(
    'Answer the question that a run waits on',
    { question: z.int().describe("the question's id"), answer: z.union([z.string().max(MAX_CHARACTERS), z.boolean()]) },
    (run, { question, answer }) => run.answer(question, answer),
  ),
  'POST /runs/:run/pause': control('Hold a run before its next call or step', {}, (run) => run.setPaused(true)),
  'POST /runs/:run/continue': control('Let a paused run go on', {}, (run) => run.setPaused(false)),
  'POST /runs/:run/resume': route({
    summary:
      'Go on with a run that ended unfinished, with its own settings and the limits and guards that the server has now',
    input: z.object({ run: runId, message: words.optional().describe('an answer, or anything the agent should know') }),
    reply: runState,
    handle({ run, message }, services) {
      const options = services.runs.summaryOf(run) ? optionsToResume(services, run) : {};
      return services.runs.resume(run, { ...options, message }).state;
    },
  }),
  'POST /runs/:run/stop': control('Stop a run, and reply once it has ended', {}, (run) => {
    run.stop();
    return run.over;
  }),
};
