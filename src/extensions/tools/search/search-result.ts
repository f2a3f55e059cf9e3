import { ActionError } from '../../../core/errors.ts';
import { message } from '../../../core/message.ts';

export interface SearchResult {
  title: string;
  url: string;
  text: string;
}

type Fault = 'timeout' | 'unreachable' | 'status' | 'unreadable' | 'engines' | 'no-links';

export const searchFault = (fault: Fault, vars: { status?: number; detail?: string; engine?: string } = {}) =>
  new ActionError(message('errors/tools/search', { fault, ...vars }));
