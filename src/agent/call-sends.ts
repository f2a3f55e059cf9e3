import pLimit from 'p-limit';
import { ActionError } from '../core/errors.ts';
import type { Message } from '../core/message.ts';
import type { OutgoingRequest, SendWatcher, Sent } from '../core/request.ts';
import type { Screen } from '../core/screen.ts';
import type { BoundCall } from './bind-call.ts';
import type { Extension } from './extension.ts';
import type { Redaction } from './redaction.ts';

/** Stops a send that its call can do without. The model is told, and the call does not fail. */
export class SendDropped extends ActionError {}

/** Gathers what calls send, and puts each send to the extensions that hold them. One may come after its call. */
export class CallSends {
  /** The latest error with which an extension stopped a send and ended the run. */
  ended: unknown;
  private readonly sent: Sent[] = [];
  private hasTalked = false;
  private note: Message | undefined;
  private refusal: ActionError | undefined;
  private isEnding = false;
  /** Sends are decided one at a time, as a user is asked one question at a time. */
  private readonly inTurn = pLimit(1);
  private readonly extensions: readonly Extension[];
  private readonly redact: Redaction['redact'];
  private readonly onSent: (sent: Sent) => void;

  constructor(extensions: readonly Extension[], redact: Redaction['redact'], onSent: (sent: Sent) => void) {
    this.extensions = extensions;
    this.redact = redact;
    this.onSent = onSent;
  }

  watcher(call: BoundCall, screen: Screen, signal: AbortSignal): SendWatcher {
    const { redact } = this;
    const left = (live: Sent): void => {
      const sent = {
        ...redact(live),
        get status() {
          return live.status;
        },
        get failure() {
          return live.failure;
        },
        get location() {
          return redact(live.location);
        },
      };
      this.sent.push(sent);
      this.onSent(sent);
    };
    const talked = (): void => {
      this.hasTalked = true;
    };
    if (!this.extensions.some((extension) => extension.sending)) return { left, talked };
    const decide = async (request: OutgoingRequest): Promise<boolean> => {
      if (this.isEnding) return false;
      try {
        for (const extension of this.extensions) await extension.sending?.(this.redact(request), call, screen, signal);
        return true;
      } catch (error) {
        if (error instanceof SendDropped) this.note ??= error.advice;
        else if (error instanceof ActionError) this.refusal ??= error;
        else if (!signal.aborted) [this.isEnding, this.ended] = [true, error];
        return false;
      }
    };
    return { left, talked, allows: (request) => this.inTurn(decide, request) };
  }

  /** Waits for the sends that are held. Gives why one was refused, or throws what ends the run. */
  async verdict(): Promise<ActionError | undefined> {
    await this.inTurn(() => {});
    const { refusal, isEnding } = this;
    this.refusal = undefined;
    this.isEnding = false;
    if (isEnding) throw this.ended;
    return refusal;
  }

  /** What has left since the last taking. */
  get untold(): readonly Sent[] {
    return this.sent;
  }

  /** What has left since the last taking, whether a server was reached otherwise, and word of a dropped send. */
  take(): { sent: Sent[]; talked: boolean; note: Message | undefined } {
    const { hasTalked: talked, note } = this;
    this.hasTalked = false;
    this.note = undefined;
    return { sent: this.sent.splice(0), talked, note };
  }
}
