import type { Ending } from '../core/action.ts';
import type { RunEvent, RunEvidence, SeenLine } from '../core/events.ts';
import { printScreen } from '../core/print-screen.ts';
import type { Sent } from '../core/request.ts';
import type { Screen } from '../core/screen.ts';
import { fold } from '../util/text.ts';
import type { CallResult } from './call-result.ts';
import type { Extension } from './extension.ts';
import { findSeen, readableLines } from './find-seen.ts';

const MAX_SIGHTS = 300;
const MAX_SENT = 1000;

/** A screen, what a call read, or the whole page or its tables as Python read them. */
export interface Sight {
  step: number;
  url: string;
  kind: 'screen' | 'result' | 'page' | 'tables';
  printed: string | Screen;
}

/** What a run has sent and seen, for its result and for whoever judges it. */
export class EvidenceRecord implements Extension {
  readonly sights: Sight[] = [];
  /** How many older sights there were. */
  forgotten = 0;
  /** The scripter's cells, each with what it was told of it. */
  readonly scripts: { code: string; text: string }[] = [];
  /** The latest sends, oldest first. Those from before a break have only these three fields. */
  readonly sends: { step: number; sent: Pick<Sent, 'method' | 'url' | 'status'> & Partial<Sent> }[] = [];

  private readonly meter: { steps: number };

  constructor(meter: { steps: number }, past: readonly RunEvent[]) {
    this.meter = meter;
    let url = '';
    for (const event of past) {
      const { step } = event;
      if (event.type === 'observed') {
        url = event.location;
        this.see({ step, url, kind: 'screen', printed: event.screen });
      }
      if (event.type === 'computed' && event.role === 'scripter')
        this.scripts.push({ code: event.code, text: event.text });
      // A result knows of late answers too, and of the sends of a call that was cut short.
      if (event.type === 'ended') this.restore(event.result.evidence);
      if (event.type !== 'called') continue;
      this.sends.push(...(event.sent ?? []).map((sent) => ({ step, sent })));
      url = event.movedTo ?? url;
      // Its first line only says which part this is.
      if (event.ok && event.call.startsWith('read('))
        this.see({ step, url, kind: 'result', printed: event.text.replace(/^.*/, '') });
    }
  }

  /** Every line seen so far, each once, in the order in which they were last seen. */
  get lines(): SeenLine[] {
    const lines = new Map<string, SeenLine>();
    for (const { step, url, printed } of this.sights) {
      for (const text of readableLines(typeof printed === 'string' ? printed : printScreen(printed))) {
        lines.delete(`${url} ${text}`);
        lines.set(`${url} ${text}`, { step, url, text });
      }
    }
    return [...lines.values()];
  }

  get requests(): Pick<Sent, 'method' | 'url'>[] {
    return this.sends.map(({ sent }) => sent);
  }

  observed(screen: Screen): void {
    this.see({ step: this.meter.steps, url: screen.location, kind: 'screen', printed: screen });
  }

  /** Notes what Python has read of a page. */
  read(url: string, kind: 'page' | 'tables', printed: string | Screen): void {
    this.see({ step: this.meter.steps, url, kind, printed });
  }

  called({ says, screen, after }: CallResult): void {
    for (const { prompt, vars } of says) {
      const [, kind] = /^effects\/(?:browser|android|desktop)\/(read|found)$/.exec(prompt) ?? [];
      const read = kind === 'read' ? [vars.text] : kind && [vars.excerpts ?? vars.matches].flat();
      if (read) this.see({ step: this.meter.steps, url: screen.location, kind: 'result', printed: read.join('\n') });
    }
    if (after && after !== screen) this.observed(after);
  }

  /** Notes a send as it leaves. */
  sent(sent: Sent): void {
    this.sends.push({ step: this.meter.steps, sent });
    this.sends.splice(0, this.sends.length - MAX_SENT);
  }

  evidenceFor(ending: Pick<Ending, 'answer' | 'data' | 'seen'>, isDone: boolean, task: string): RunEvidence {
    const sent = this.sends.map(({ step, sent: { method, url, status } }) => ({ step, method, url, status }));
    if (!ending.seen) return { sent, seen: isDone ? findSeen(ending, this.lines, task) : [] };
    const { lines } = this;
    const seen = ending.seen.map(({ url, text }) => {
      const there = lines.filter((line) => line.url === url);
      const line = there.findLast((one) => fold(one.text).includes(fold(text))) ?? there.at(-1);
      return { step: line?.step ?? this.meter.steps, url, text };
    });
    return { sent, seen };
  }

  private restore({ sent }: RunEvidence): void {
    this.sends.splice(0, this.sends.length, ...sent.map(({ step, ...one }) => ({ step, sent: one })));
  }

  private see(sight: Sight): void {
    if (this.sights.at(-1)?.printed === sight.printed) this.sights.pop();
    this.sights.push(sight);
    this.forgotten += this.sights.splice(0, this.sights.length - MAX_SIGHTS).length;
  }
}
