import type { Ending } from '../core/action.ts';
import type { Message } from '../core/message.ts';
import type { Sent } from '../core/request.ts';
import type { Screen } from '../core/screen.ts';
import type { BoundCall } from './bind-call.ts';

export interface CallResult {
  call: string;
  ok: boolean;
  changed: boolean;
  says: Message[];
  /** What it sent, and what an earlier call sent too late for its own result. */
  sent: Sent[];
  /** Absent if the call never got as far as its action. */
  bound?: BoundCall;
  /** The screen that the call was made on. */
  screen: Screen;
  /** The screen that it left. */
  after?: Screen | undefined;
  navigated?: boolean;
  ending?: Ending;
  value?: unknown;
}
