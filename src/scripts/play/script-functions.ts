import { z } from 'zod';
import { type Action, controlArgument } from '../../core/action.ts';
import { type Control, hasState } from '../../core/screen.ts';
import { EXPECT_ARGUMENTS, TEXT_ARGUMENTS } from '../../extensions/common/page/arguments.ts';

const request = z.string().regex(/^[A-Za-z]+ +\/\S*$/);

/** What a script can call beside the agent's own calls. */
export const SCRIPT_FUNCTIONS = {
  text: TEXT_ARGUMENTS,
  expect: EXPECT_ARGUMENTS,
  exists: EXPECT_ARGUMENTS,
  check: z.object({ id: controlArgument() }),
  uncheck: z.object({ id: controlArgument() }),
  expand: z.object({ id: controlArgument() }),
  collapse: z.object({ id: controlArgument() }),
  dismiss: z.object({ what: z.unknown() }),
  expect_sent: z.object({
    request,
    status: z.number().int().min(200).max(399).optional(),
    page: z.string().startsWith('/').optional(),
  }),
  may_fail: z.object({ request }),
  old: z.object({ value: z.unknown() }),
  quoted: z.object({ value: z.string() }),
};

const isOn = (control: Control): boolean => hasState(control, 'checked') || hasState(control, 'pressed');

/** The functions that click a control only if it is not yet so. */
export const STATE_SETTERS = {
  check: isOn,
  uncheck: (control: Control) => !isOn(control) && !hasState(control, 'mixed'),
  expand: (control: Control) => hasState(control, 'expanded'),
  collapse: (control: Control) => hasState(control, 'collapsed'),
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
