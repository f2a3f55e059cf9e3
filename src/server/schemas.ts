import { z } from 'zod';
import { settingInfo } from '../core/setting.ts';
import { settingsSchema } from '../runtime/settings.ts';

export const runId = z.string().regex(/^\w[\w-]{0,99}$/, 'expected the id of a run');

export const NOTHING = z.object({});

const question = z.object({
  id: z.int(),
  kind: z.enum(['ask', 'confirm']).describe('ask takes a string, confirm a boolean'),
  text: z.string(),
});

export type Question = z.output<typeof question>;

export const runState = z.object({
  task: z.string(),
  phase: z
    .enum(['starting', 'running', 'pausing', 'paused', 'waiting', 'elsewhere', 'ended'])
    .describe('waiting: for an answer. elsewhere: under way in another process'),
  question: question.optional(),
  notice: z.string().optional().describe('what the run waits for, such as a download or a busy model'),
  unheard: z.array(z.string()).optional().describe('messages that the agent has not been given, or was not by the end'),
  error: z.string().optional().describe('why the run has no result'),
});

export type RunState = z.output<typeof runState>;

const usage = z.object({
  inputTokens: z.number(),
  cachedTokens: z.number(),
  outputTokens: z.number(),
  cost: z.number().nullable().describe('in US dollars; null if the price is unknown'),
});

export const stepNumber = z.coerce.number().int().min(0);

export const modelReply = z.object({ text: z.string(), usage, ms: z.number() });

const evidence = z.object({
  sent: z
    .array(z.object({ step: z.int(), method: z.string(), url: z.string(), status: z.int().nullable() }))
    .describe('the form submissions, and requests other than GET, that calls started; status is null with no answer'),
  seen: z
    .array(z.object({ step: z.int(), url: z.string(), text: z.string() }))
    .describe("the lines of screens that hold the answer's values"),
});

export const runSummary = z.object({
  run: z.string(),
  status: z.enum(['done', 'failed', 'needs_user', 'stopped', 'running', 'crashed']),
  task: z.string(),
  model: z.string(),
  started: z.string().describe('an ISO 8601 time'),
  steps: z.int().optional(),
  answer: z.string().optional(),
  data: z.unknown().optional(),
  evidence: evidence.optional(),
  usage: usage.optional(),
});

type SettingShape = typeof settingsSchema.shape;

/** Settings as a request gives them: one that is left out stays as the server has it. */
function askable<Key extends keyof SettingShape>(...keys: Key[]) {
  const entries = keys.map((key) => {
    const declared: z.ZodType = settingsSchema.shape[key];
    const bare = declared instanceof z.ZodDefault ? (declared.unwrap() as z.ZodType) : declared;
    return [key, bare.optional().describe(settingInfo(declared).help)];
  });
  return Object.fromEntries(entries) as {
    [One in Key]: z.ZodOptional<z.ZodType<z.output<SettingShape[One]>, z.output<SettingShape[One]>>>;
  };
}

export const profileName = z.string().regex(/^[^\\/.,\0][^\\/,\0]*$/, 'expected the name of a profile, not a path');

/** None of these names a file, a program or where a key goes: those are for whoever starts the server. */
export const askedSettings = {
  ...askable('url', 'surface', 'model', 'modelFor', 'memory', 'knowledge', 'learn', 'session', 'as', 'viewport'),
  ...askable('strategy', 'verify', 'collect', 'note', 'language', 'record', 'headed', 'experiment', 'subject'),
  ...askable('maxSteps', 'maxTime', 'maxTokens', 'maxCost', 'takeover', 'confirmSubmit', 'confirmWords', 'readOnly'),
  profile: z.array(profileName).optional().describe('prompt profiles, by name; the first wins'),
  schema: z.record(z.string(), z.unknown()).optional().describe('a JSON Schema that the answer must fit'),
};

/** A run may also be given these, which a variant may not. */
export const runSettings = {
  ...askedSettings,
  ...askable('saveAs', 'allowHost'),
  rowSchema: z.record(z.string(), z.unknown()).optional().describe('a JSON Schema that each collected row must fit'),
};

export const variantList = z
  .array(z.string().trim().min(1).max(1000))
  .max(20)
  .describe('prompt folders, profiles, models, strategies, "current" or SETTING=VALUE');
