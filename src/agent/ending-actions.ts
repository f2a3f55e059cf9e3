import { z } from 'zod';
import { defineAction } from '../core/action.ts';

export const done = defineAction({
  name: 'done',
  args: z.object({ answer: z.union([z.string(), z.unknown()]) }),
  effect: 'read',
  ends: true,
  run: async ({ answer }) => ({
    ending: { status: 'done', answer: typeof answer === 'string' ? answer : JSON.stringify(answer) },
  }),
});

export const fail = defineAction({
  name: 'fail',
  args: z.object({ reason: z.string() }),
  effect: 'read',
  ends: true,
  run: async ({ reason }) => ({ ending: { status: 'failed', answer: reason } }),
});
