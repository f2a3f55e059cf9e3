import { ActionError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';

/** The error whose advice is the prompt `errors/desktop/<name>`. */
export const refuse = (name: string, vars?: Record<string, unknown>): ActionError =>
  new ActionError(message(`errors/desktop/${name}`, vars));
