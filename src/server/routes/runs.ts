import { z } from 'zod';
import { parseSpec } from '../../models/model-spec.ts';
import { openPrompts } from '../../runtime/open-prompts.ts';
import type { LiveRun } from '../live-run.ts';
import { settingsOf } from '../recorded.ts';
import { Refusal } from '../refusal.ts';
import { route } from '../route.ts';
import { askedSettings, runId, runState, runSummary } from '../schemas.ts';
import { optionsFor } from '../services.ts';
import { streamRun } from '../stream-run.ts';

const MAX_CHARACTERS = 100_000;

const words = z.string().trim().min(1, 'it is empty').max(MAX_CHARACTERS);

const newRun = z.object({ task: words.describe('what to do, in plain language'), ...askedSettings });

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
      const { resources, runs } = services;
      const options = optionsFor(services, asked);
      const setup = resources.configure(options);
      // What can be told at once is refused at once.
      parseSpec(setup.settings.model);
      await openPrompts(resources, setup);
      return { run: runs.start(task, options).id };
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
  'POST /runs/:run/steer': control('Give the agent a message at its next step', { text: words }, (run, { text }) =>
    run.steer(text),
  ),
  'POST /runs/:run/answer': control(
    'Answer the question that a run waits on',
    { question: z.int().describe("the question's id"), answer: z.union([z.string().max(MAX_CHARACTERS), z.boolean()]) },
    (run, { question, answer }) => run.answer(question, answer),
  ),
  'POST /runs/:run/pause': control('Hold a run before its next call or step', {}, (run) => run.setPaused(true)),
  'POST /runs/:run/continue': control('Let a paused run go on', {}, (run) => run.setPaused(false)),
  'POST /runs/:run/resume': route({
    summary: 'Go on with a run that ended unfinished, with its own settings',
    input: z.object({ run: runId, message: words.optional().describe('an answer, or anything the agent should know') }),
    reply: runState,
    handle({ run, message }, services) {
      // The journal holds no credentials, so those are the server's.
      const { baseUrl, apiKey, signal } = optionsFor(services, { model: settingsOf(services, run).model });
      const { fallbackModel, fallbackBaseUrl, fallbackApiKey } = services.defaults;
      const fallback = { fallbackModel, fallbackBaseUrl, fallbackApiKey };
      return services.runs.resume(run, { baseUrl, apiKey, ...fallback, signal, message }).state;
    },
  }),
  'POST /runs/:run/stop': control('Stop a run, and reply once it has ended', {}, (run) => {
    run.stop();
    return run.over;
  }),
};
