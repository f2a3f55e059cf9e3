import { rmSync } from 'node:fs';
import { z } from 'zod';
import { storeName } from '../../config/store-name.ts';
import { MAX_TASKS } from '../../eval/suite/schema.ts';
import { Refusal } from '../refusal.ts';
import { route } from '../route.ts';
import { NOTHING, runId } from '../schemas.ts';
import { editedTask, readSuite, saveSuite, suiteFile, suiteNames } from '../suites/suite-files.ts';
import { taskFromRun } from '../suites/task-from-run.ts';

const one = z.object({ name: storeName });
const listed = z.object({ name: z.string(), file: z.string().describe('what an evaluation names it by') });
const shownTask = editedTask.extend({ settings: z.array(z.string()).describe('the names of those that it sets') });
const whole = listed.extend({ revision: z.string(), tasks: z.array(shownTask) });

export const SUITE_ROUTES = {
  'GET /runs/:run/task': route({
    summary: 'A run as a task of a suite, with checks proposed from what it saw',
    input: z.object({ run: runId }),
    reply: shownTask,
    handle: ({ run }, services) => taskFromRun(services, run),
  }),
  'GET /saved-suites': route({
    summary: 'The suites in .errand/suites, which can be edited here',
    input: NOTHING,
    reply: z.array(listed),
    handle: (_input, services) => suiteNames(services).map((name) => ({ name, file: suiteFile(services, name).file })),
  }),
  'GET /saved-suites/:name': route({
    summary: "A saved suite's tasks and checks",
    input: one,
    reply: whole,
    handle: ({ name }, services) => readSuite(services, name),
  }),
  'PUT /saved-suites/:name': route({
    summary: "Write a suite's tasks, unless the file is newer",
    input: one.extend({
      revision: z.string().optional().describe('as it was read; leave it out for a new suite'),
      tasks: z.array(editedTask).min(1).max(MAX_TASKS),
    }),
    reply: whole,
    handle({ name, revision, tasks }, services) {
      saveSuite(services, name, revision, tasks);
      return readSuite(services, name);
    },
  }),
  'POST /saved-suites/:name/remove': route({
    summary: 'Delete a suite, unless the file is newer. Its evaluations stay',
    input: one.extend({ revision: z.string() }),
    reply: NOTHING,
    handle({ name, revision }, services) {
      const { path, revision: now } = suiteFile(services, name);
      if (revision !== now)
        throw new Refusal(409, 'This suite has changed since you opened it, so it was not deleted.');
      rmSync(path);
      return {};
    },
  }),
};
