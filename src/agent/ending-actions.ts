import { z } from 'zod';
import { defineAction } from '../core/action.ts';
import { Numeral, stringifyJson } from '../core/numeral.ts';

export const done = defineAction({
  name: 'done',
  args: z.object({ answer: z.union([z.string(), z.unknown()]) }),
  effect: 'read',
  ends: true,
  takesNumerals: true,
  async run({ answer }) {
    const isText = typeof answer === 'string' || answer instanceof Numeral;
    return { ending: { status: 'done', answer: isText ? String(answer) : stringifyJson(answer) } };
  },
});

export const fail = defineAction({
  name: 'fail',
  args: z.object({ reason: z.string() }),
  effect: 'read',
  ends: true,
  run: async ({ reason }) => ({ ending: { status: 'failed', answer: reason } }),
});
