import { z } from 'zod';
import { ErrandError } from '../../core/errors.ts';
import type { Screen } from '../../core/screen.ts';

const NAME = /^[a-z][a-z0-9_]{0,63}$/;

/** A question for a model, with a typed reply. Its prompt is the file `roles/<name>`, and `--model-for` knows it. */
export interface CustomRole<Reply = unknown> {
  name: string;
  /** An object schema. */
  reply: z.ZodType<Reply>;
  /** The prompt's template, for when no file has it. */
  prompt?: string;
  /** Asked before the first step, after each step, or at a claim of success. Without it, only actions ask it. */
  when?: 'start' | 'step' | 'done';
  /** What the agent is told of the reply. At `done`, anything but undefined rejects the claim. */
  advise?(reply: Reply): string | undefined | Promise<string | undefined>;
}

export interface CustomActionContext {
  /** The screen that the call was made on. */
  screen: Screen;
  /** Aborts at the action's deadline, or when the run is stopped. */
  signal: AbortSignal;
  /** Asks a role of the option `roles`, with these variables for its prompt. */
  ask<Reply>(role: CustomRole<Reply>, vars?: Record<string, unknown>): Promise<Reply>;
}

/** A call of your own, known to every strategy. */
export interface CustomAction<Args extends z.ZodObject = z.ZodObject> {
  name: string;
  /** One short line for the model. A prompt file `actions/<name>` overrides it. */
  description: string;
  /** The order of the keys is the order of the call's arguments. */
  args: Args;
  /** It changes nothing, so it is tried again after a timeout, and needs no confirmation. */
  readOnly?: boolean;
  /** In seconds; 60 by default. */
  timeout?: number;
  /** The model is told what it returns, text or JSON, or the message of what it throws. */
  run(args: z.output<Args>, context: CustomActionContext): unknown;
}

/** What a library's caller gives as objects, where settings can hold only text. */
export interface CustomParts {
  schema?: object | undefined;
  rowSchema?: object | undefined;
  actions: readonly CustomAction[];
  roles: readonly CustomRole[];
}

function check(kind: string, name: unknown, needs: Record<string, boolean>): void {
  const named = typeof name === 'string' && NAME.test(name);
  const all = { 'a name of small letters, digits and _': named, ...needs };
  const [lacking] = Object.entries(all).find(([, met]) => !met) ?? [];
  if (lacking) throw new ErrandError('input', `The ${kind} ${JSON.stringify(name)} needs ${lacking}.`);
}

/** Checks an action, and types the arguments of its `run`. Pass it in the option `actions`. */
export function defineAction<Args extends z.ZodObject>(action: CustomAction<Args>): CustomAction<Args> {
  const { name, description, args, run, timeout = 1 } = action;
  check('action', name, {
    'a description': typeof description === 'string' && description.trim() !== '',
    'args, as z.object({ … }) of zod 4': args instanceof z.ZodObject,
    'a run function': typeof run === 'function',
    'a timeout of over 0 seconds and at most a day': timeout > 0 && timeout <= 86_400,
  });
  return action;
}

/** Checks a role, and types the reply that its `advise` gets. Pass it in the option `roles`. */
export function defineRole<Reply>(role: CustomRole<Reply>): CustomRole<Reply> {
  const { name, reply, when, advise } = role;
  check('role', name, {
    'a reply, as z.object({ … }) of zod 4': reply instanceof z.ZodObject,
    'a when of "start", "step" or "done"': [undefined, 'start', 'step', 'done'].includes(when),
    'both when and advise, or neither': typeof advise === (when ? 'function' : 'undefined'),
  });
  return role;
}
