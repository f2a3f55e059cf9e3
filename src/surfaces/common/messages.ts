import { ActionError, type Interruption } from '../../core/errors.ts';
import { type Message, message } from '../../core/message.ts';

/** A surface's own prompts: `fault` is the error `errors/<surface>/<name>`, `effect` is `effects/<surface>/<name>`. */
export const messagesOf = (surface: string, interruptions: Record<string, Interruption> = {}) => ({
  fault: (name: string, vars?: Record<string, unknown>): ActionError =>
    new ActionError(message(`errors/${surface}/${name}`, vars), interruptions[name]),
  effect: (name: string, vars?: Record<string, unknown>): Message => message(`effects/${surface}/${name}`, vars),
});
