import { z } from 'zod';
import { storeName } from '../../config/store-name.ts';
import { parseScript } from '../../scripts/script/script.ts';
import { notingLimits } from '../earlier-settings.ts';
import { Refusal } from '../refusal.ts';
import { route } from '../route.ts';
import { askedRun, checkOptions, optionsOf } from '../run-settings.ts';
import { NOTHING, runId } from '../schemas.ts';
import { recordingView } from '../scripts/recorder.ts';
import { scriptOfRun } from '../scripts/script-of-run.ts';
import {
  describeScript,
  hasScript,
  readAsSeen,
  readStored,
  removeStored,
  scriptNames,
  writeStored,
} from '../scripts/script-store.ts';
import type { Services } from '../services.ts';

const name = storeName;
const source = z.string().max(1_000_000);
const revision = z.string().describe('that of the version which the caller has seen');
const values = z.record(z.string().max(200), z.string().max(40_000));

const scriptView = z.object({
  name: z.string(),
  source: z.string(),
  revision: z.string(),
  changed: z.string().describe('an ISO 8601 time'),
  task: z.string().optional(),
  url: z.string().optional(),
  parameters: z.array(z.object({ name: z.string(), value: z.string().optional() })),
  settings: askedRun,
  kept: z.boolean().describe('a task of its shape plays it'),
  fault: z.string().optional().describe('why it cannot be read'),
});

const viewOf = (services: Services, named: string) => describeScript(services, readStored(services, named));

function refuseTaken(services: Services, wanted: string): void {
  if (hasScript(services, wanted))
    throw new Refusal(409, `There is already a script "${wanted}". Choose another name.`);
}

export const SCRIPT_ROUTES = {
  'GET /scripts': route({
    summary: 'List the saved and the kept scripts',
    input: NOTHING,
    reply: z.array(scriptView),
    handle: (_input, services) => scriptNames(services).map((one) => viewOf(services, one)),
  }),
  'POST /scripts': route({
    summary: 'Save a run, or a text, as a new script',
    input: z.object({
      name,
      run: runId.optional(),
      parameters: values.optional().describe('names for values of the run, which become parameters'),
      source: source.optional(),
    }),
    reply: scriptView,
    status: 201,
    handle({ name: wanted, run, parameters, source: text }, services) {
      if ((run === undefined) === (text === undefined)) throw new Refusal(400, 'Give either "run" or "source".');
      refuseTaken(services, wanted);
      const made = run ? scriptOfRun(services, run, parameters) : { source: text ?? '', settings: { record: true } };
      writeStored(services, { name: wanted, ...made, kept: false });
      return viewOf(services, wanted);
    },
  }),
  'GET /scripts/:name': route({
    summary: 'A script, its parameters and its settings',
    input: z.object({ name }),
    reply: scriptView,
    handle: (input, services) => viewOf(services, input.name),
  }),
  'PUT /scripts/:name': route({
    summary: 'Change a script, unless it has changed since it was read',
    input: z.object({ name, revision, source, settings: askedRun.omit({ like: true }), kept: z.boolean() }),
    reply: scriptView,
    handle({ revision: seen, ...stored }, services) {
      readAsSeen(services, stored.name, seen);
      services.resources.configure(optionsOf(services, stored.settings));
      writeStored(services, stored);
      return viewOf(services, stored.name);
    },
  }),
  'POST /scripts/:name/remove': route({
    summary: 'Delete a script, unless it has changed since it was read',
    input: z.object({ name, revision }),
    reply: NOTHING,
    handle(input, services) {
      removeStored(services, readAsSeen(services, input.name, input.revision));
      return {};
    },
  }),
  'POST /scripts/:name/run': route({
    summary: 'Play a script, as a run',
    input: z.object({
      name,
      revision: revision.optional(),
      values: values.optional(),
      heal: z.boolean().default(false).describe('let the model repair a line that no longer fits'),
    }),
    reply: z.object({ run: z.string() }),
    status: 201,
    async handle({ name: named, revision: seen, ...playing }, services) {
      const stored = readAsSeen(services, named, seen);
      const script = parseScript(stored.source);
      const options = optionsOf(services, stored.settings);
      // The script's header goes before the server's settings.
      for (const key of ['url', 'surface', 'viewport'] as const) if (script[key]) delete options[key];
      await checkOptions(services, options, { heal: playing.heal });
      const start = (_task: string, all = {}) => services.errand.play<never>(script, { ...all, ...playing });
      return { run: services.runs.start(script.task ?? named, notingLimits(services, options), { start }).id };
    },
  }),
  'POST /recording': route({
    summary: 'Open a browser window, and record what a person does there as a new script',
    input: askedRun.pick({ url: true, as: true }).extend({ name, task: z.string().trim().max(100_000).optional() }),
    reply: recordingView,
    status: 201,
    handle({ name: wanted, task, ...asked }, services) {
      refuseTaken(services, wanted);
      return services.recorder.start(services, wanted, task, asked);
    },
  }),
  'GET /recording': route({
    summary: 'The recording that is under way, or the last one',
    input: NOTHING,
    reply: z.object({ recording: recordingView.optional() }),
    handle: (_input, { recorder }) => ({ recording: recorder.view }),
  }),
  'POST /recording/stop': route({
    summary: 'Finish the recording, and reply once its script is saved',
    input: NOTHING,
    reply: z.object({ recording: recordingView.optional() }),
    handle: (_input, { recorder }) => recorder.stop().then(() => ({ recording: recorder.view })),
  }),
};
