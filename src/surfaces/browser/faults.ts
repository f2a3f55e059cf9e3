import { ActionError, type Interruption } from '../../core/errors.ts';
import { type Message, message } from '../../core/message.ts';

const INTERRUPTIONS: Record<string, Interruption> = { frozen: 'timeout', 'no-answer': 'timeout', unreadable: 'raced' };

export const fault = (name: string, vars?: Record<string, unknown>): ActionError =>
  new ActionError(message(`errors/browser/${name}`, vars), INTERRUPTIONS[name]);

export const effect = (name: string, vars?: Record<string, unknown>): Message =>
  message(`effects/browser/${name}`, vars);

/** A native dialog has stopped the page, so the command under way will not be answered. */
export class DialogOpened extends Error {}
