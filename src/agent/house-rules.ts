import type { Message } from '../core/message.ts';
import type { AgentSettings } from './settings.ts';

/** What the user asks of every role that acts or judges. */
export interface HouseRules {
  /** The rules of the prompt files, and then the saved ones. Read at each use, as the user may edit them in a run. */
  rules(): Message;
  settings: Pick<AgentSettings, 'note' | 'language'>;
}
