import { z } from 'zod';
import { type Action, controlArgument } from '../../core/action.ts';

const words = z.string().trim().min(1);
const seconds = z.number().min(0).max(600).optional();

/** What a script can call beside the agent's own calls. */
export const SCRIPT_FUNCTIONS = {
  text: z.object({
    near: words,
    column: words.optional(),
    like: z.string().includes('{}').optional(),
  }),
  expect: z.object({ what: z.unknown(), seconds }),
  exists: z.object({ what: z.unknown(), seconds }),
  check: z.object({ id: controlArgument() }),
  uncheck: z.object({ id: controlArgument() }),
  old: z.object({ value: z.unknown() }),
  quoted: z.object({ value: z.string() }),
};

type FunctionName = keyof typeof SCRIPT_FUNCTIONS;

export const isScriptFunction = (name: string): name is FunctionName => Object.hasOwn(SCRIPT_FUNCTIONS, name);

/** As actions, so that their arguments are bound and checked in the same way. */
export const SCRIPT_ACTIONS: Action[] = Object.entries(SCRIPT_FUNCTIONS).map(([name, args]) => ({
  name,
  args,
  effect: 'read',
  takesNumerals: true,
  run: async () => ({}),
}));
