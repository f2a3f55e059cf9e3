import { z } from 'zod';
import type { RunResult } from '../../core/events.ts';
import type { Workspace } from '../../runtime/workspace.ts';

const SUITE_VERSION = 1;
export const MAX_REPEATS = 100;
export const MAX_CONCURRENCY = 64;
export const MAX_TASKS = 10_000;

export type Variables = Record<string, string>;

export interface SuiteContext {
  /** The suite's variables, with `port`. */
  vars: Variables;
  signal: AbortSignal;
}

export interface TaskContext extends SuiteContext {
  /** Counts from 1, and is the same for every variant: use it as the seed. */
  repeat: number;
  workspace: Workspace;
}

type Hook<Context> = (context: Context) => unknown;

const hook = <Context>() => z.custom<Hook<Context>>((value) => typeof value === 'function', 'expected a function');
const oneOrMany = <Item extends z.ZodType>(item: Item) => z.union([item, z.array(item).min(1)]);

const text = z.string().trim().min(1);
const words = z.union([text, z.number()]);
const pattern = z.string().min(1);
const matcher = z.union([
  words,
  z.strictObject({
    contains: words.optional(),
    equals: words.optional(),
    matches: pattern.optional().describe('A JavaScript regular expression.'),
    not: words.optional().describe('Text that must not be there.'),
  }),
]);
const matchers = (what: string) =>
  oneOrMany(matcher).optional().describe(`${what} Plain text must be contained in it.`);

const expectations = z.strictObject({
  screen: matchers('The final screen.'),
  url: matchers('The final address, Android package or program.'),
  answer: matchers("The agent's answer."),
  data: z.unknown().optional().describe('The structured answer. Fields that are not named here are ignored.'),
  js: oneOrMany(text).optional().describe('A JavaScript expression that must be truthy in the final page.'),
  status: z.enum(['done', 'failed', 'needs_user', 'stopped']).optional().describe('How the run must end.'),
  maxSteps: z.int().min(1).optional().describe('The most steps that a passing run takes.'),
  maxTokens: z.int().min(1).optional().describe('The most tokens, in and out, that a passing run takes.'),
  judge: text.optional().describe('What a model must find true of the run.'),
});

const commands = oneOrMany(text);
const shared = {
  url: text.optional().describe("Where to start. A task's may be relative to the suite's."),
  as: text.optional().describe('A sign-in saved by "errand login".'),
  settings: z.record(z.string(), z.unknown()).optional().describe('Settings as in config.yaml. Flags overrule them.'),
};

const taskFields = {
  name: words.optional().describe('Unique in the suite. By default, the start of the task.'),
  task: text.optional().describe('What to do, in plain language.'),
  script: text.optional().describe('In place of a task: the path of a script, which is replayed with no model.'),
  set: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
    .optional()
    .describe("Values for the script's parameters."),
  ...shared,
  setup: commands.optional().describe('Shell commands to run before each run of this task.'),
  teardown: commands.optional().describe('Shell commands to run after each run of this task.'),
  expect: expectations.optional().describe('Checks, all of which must hold. Only a script needs none.'),
};

const suiteFields = {
  $schema: z.string().optional(),
  version: z.literal(SUITE_VERSION, `this Errand reads only version ${SUITE_VERSION}. Upgrade it`).optional(),
  name: text.optional(),
  vars: z
    .record(z.string().regex(/^[A-Za-z_]\w*$/), z.union([z.string(), z.number(), z.boolean()]).nullable())
    .optional()
    .describe('Values for {{ name }}, which --var overrides. One with no value must be given by --var.'),
  ...shared,
  repeats: z.int().min(1).max(MAX_REPEATS).optional().describe('How often each task is run.'),
  concurrency: z.int().min(1).max(MAX_CONCURRENCY).optional().describe('How many runs go at once.'),
  clock: text.optional().describe('The time that prompts are told: "today", or such as 2026-03-01T09:00.'),
  setup: commands.optional().describe("Shell commands to run first, in the suite's folder."),
  reset: commands.optional().describe('Shell commands that put the data back before every run. Runs then take turns.'),
  teardown: commands.optional().describe('Shell commands to run last, however the evaluation ends.'),
  server: text.optional().describe('A shell command that listens on {{ port }} for as long as the suite runs.'),
  timeout: z.number().positive().max(86_400).optional().describe('Seconds allowed for each command, hook or check.'),
};

const listOf = <Task extends z.ZodType>(task: Task) => z.array(task).min(1).max(MAX_TASKS);

/** A suite in YAML or JSON. */
export const suiteFileSchema = z
  .strictObject({ ...suiteFields, tasks: listOf(z.strictObject(taskFields)) })
  .meta({ title: 'Errand suite' });

const stage = <Context>() => z.union([commands, hook<Context>()]).optional();

const moduleTask = z.strictObject({
  ...taskFields,
  setup: stage<SuiteContext>(),
  teardown: stage<SuiteContext>(),
  prepare: hook<TaskContext>().optional(),
  over: hook<Omit<TaskContext, 'workspace'> & { workspace: Pick<Workspace, 'evaluate'> }>().optional(),
  check: hook<TaskContext & { result: RunResult }>().optional(),
});

/** A module's suite: all that a file's has, and functions. */
export const suiteModuleSchema = z.strictObject({
  ...suiteFields,
  setup: stage<SuiteContext>(),
  reset: stage<SuiteContext>(),
  teardown: stage<SuiteContext>(),
  tasks: listOf(moduleTask),
});

export type WrittenSuite = z.output<typeof suiteModuleSchema>;
export type WrittenTask = z.output<typeof moduleTask>;
export type Expectations = z.output<typeof expectations>;
export type Matcher = z.output<typeof matcher>;
export type Stage = WrittenSuite['setup'];
