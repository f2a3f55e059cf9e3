import { styleText } from 'node:util';
import type { Reporter } from '../core/reporter.ts';
import { shorten } from '../util/text.ts';
import { Keyboard } from './keyboard.ts';
import { printable } from './printable.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const BAR_WIDTH = 20;

type Style = Parameters<typeof styleText>[0];

const amount = (count: number, unit?: 'bytes'): string => (unit ? `${Math.round(count / 1e6)} MB` : String(count));

const duration = (seconds: number): string =>
  seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;

/** All that goes to stderr: lines, and on a terminal one live line under them. A pipe gets plain lines only. */
export class Terminal implements Reporter {
  /** Absent when nobody is at the keyboard. */
  readonly keyboard: Keyboard | undefined;
  readonly confirm: ((question: string, signal?: AbortSignal) => Promise<boolean>) | undefined;
  private readonly live = process.stderr.isTTY && process.env.TERM !== 'dumb';
  private readonly work = new Map<string, { began: number; from: number; tenths: number }>();
  private statusText = '';
  private timer: NodeJS.Timeout | undefined;

  constructor(interactive = process.stdin.isTTY && process.stderr.isTTY) {
    this.keyboard = interactive ? new Keyboard() : undefined;
    this.confirm = interactive
      ? async (question, signal) => /^\s*y(es)?\s*$/i.test((await this.ask(`${question} [y/N]`, signal)) ?? '')
      : undefined;
  }

  line(text: string, style?: Style): void {
    const safe = printable(text);
    const styled = style && this.live && process.stderr.hasColors() ? styleText(style, safe) : safe;
    process.stderr.write(`${this.statusText ? '\r\x1b[K' : ''}${styled}\n`);
  }

  /** Sets the live line, or with no text removes it. */
  status(text = ''): void {
    if (!this.live) return;
    clearInterval(this.timer);
    if (this.statusText) process.stderr.write('\r\x1b[K');
    this.statusText = printable(text);
    if (!text) return;
    this.draw();
    this.timer = setInterval(() => this.draw(), 100).unref();
  }

  notice(text: string): void {
    this.line(text, 'dim');
  }

  progress(label: string, done: number, total: number, unit?: 'bytes'): void {
    const work = this.work.get(label) ?? { began: Date.now(), from: done, tenths: -1 };
    this.work.set(label, work);
    const share = total > 0 ? Math.min(1, done / total) : 1;
    const elapsed = (Date.now() - work.began) / 1000;
    const left =
      done > work.from && share < 1 && elapsed > 1
        ? `, ${duration((elapsed * (total - done)) / (done - work.from))} left`
        : '';
    const figures = `${amount(done, unit)} of ${amount(total, unit)}${left}`;
    if (share === 1) {
      this.work.delete(label);
      this.status();
    } else if (this.live) {
      this.status(`${'█'.repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░')} ${figures}  ${label}`);
      return;
    }
    if (Math.floor(share * 10) > work.tenths) this.notice(`${label}: ${figures}`);
    work.tenths = Math.floor(share * 10);
  }

  /** The next line typed; undefined if there will be none. */
  async ask(question: string, signal?: AbortSignal): Promise<string | undefined> {
    this.status();
    this.line(question, 'bold');
    return this.keyboard?.nextLine(signal);
  }

  close(): void {
    this.status();
    this.keyboard?.close();
  }

  private draw(): void {
    const frame = SPINNER[Math.floor(Date.now() / 100) % SPINNER.length];
    // The live line is redrawn in place, so what the user is typing must be part of it.
    const typed = this.keyboard?.typed;
    const text = typed ? `> ${typed.slice(-(process.stderr.columns - 6))}` : this.statusText;
    process.stderr.write(`\r\x1b[K${frame} ${shorten(text, (process.stderr.columns || 80) - 3)}`);
  }
}
