import { z } from 'zod';
import { type SettingsOf, setting } from '../core/setting.ts';
import { lowerIsTighter, moreIsTighter } from '../core/tighter.ts';

const MAX_SECONDS = 7 * 86_400;

export const agentSettings = {
  strategy: setting(z.enum(['direct', 'planned', 'code', 'auto']).default('direct'), {
    help: 'how to go about the task: direct, planned, code or auto',
    can: 'tune',
    value: 'NAME',
  }),
  modelFor: setting(z.record(z.string(), z.string().trim().min(1)).default({}), {
    help: 'the model for one role, such as planner or evaluator',
    can: 'use keys',
    value: 'ROLE=MODEL',
  }),
  maxSteps: setting(z.int().min(1).default(100), {
    help: 'stop after this many steps',
    can: lowerIsTighter,
    value: 'N',
  }),
  maxTime: setting(z.number().positive().max(MAX_SECONDS).default(3600), {
    help: 'stop after this many seconds',
    can: lowerIsTighter,
    value: 'SECONDS',
  }),
  maxTokens: setting(z.int().min(1).optional(), {
    help: 'stop once this many tokens are spent',
    can: lowerIsTighter,
    value: 'N',
  }),
  maxCost: setting(z.number().positive().optional(), {
    help: 'stop once this many US dollars are spent',
    can: lowerIsTighter,
    value: 'USD',
  }),
  maxCalls: setting(z.int().min(1).max(50).default(5), {
    help: 'the most calls in one reply',
    can: 'tune',
    value: 'N',
  }),
  without: setting(z.array(z.string().trim().min(1)).default([]), {
    help: 'take a call out of prompt and grammar',
    can: moreIsTighter,
    value: 'CALL',
  }),
};

export const planSettings = {
  graph: setting(z.boolean().default(true), {
    help: "work out which of a plan's subgoals depend on which",
    can: 'tune',
  }),
};

export const replySettings = {
  note: setting(z.string().trim().min(1).optional(), {
    help: 'extra guidance for the agent',
    can: 'tune',
    value: 'TEXT',
  }),
  language: setting(z.string().trim().min(1).optional(), { help: "the answer's language", can: 'tune', value: 'NAME' }),
  thought: setting(z.enum(['optional', 'required', 'none']).default('optional'), {
    help: "whether the embedded model's reply has a thought",
    can: 'tune',
    value: 'RULE',
  }),
};

export type AgentSettings = SettingsOf<typeof agentSettings & typeof planSettings & typeof replySettings>;
