import { setTimeout as sleep } from 'node:timers/promises';
import { RunOver } from '../agent/run-over.ts';
import { ErrandError } from '../core/errors.ts';
import type { Model } from '../core/model.ts';

const CHECK_MS = 2000;

/** What all the rows of a batch share. */
export interface Limits {
  /** Rows begun a minute. */
  rate?: number;
  /** Model calls a minute. */
  modelRate?: number;
  /** In US dollars. */
  budget?: number;
}

export type Turn = 'row' | 'call';

/** Where a batch's turns and spending are counted: in one process, or in a fleet's database. */
export interface Account {
  /** Books the next turn, `gapMs` after the last, and gives the milliseconds until it comes. */
  book(turn: Turn, gapMs: number): Promise<number>;
  spend(cost: number): Promise<void>;
  /** `halted`: no more rows may begin. */
  read(): Promise<{ spent: number; halted?: boolean }>;
}

export const budgetReached = (budget: number | undefined): string =>
  `Stopped at the budget of $${budget}. Raise --budget and run this again to go on.`;

/** Holds rows and model calls to a batch's limits. */
export class RateLimiter {
  private readonly limits: Limits;
  private readonly account: Account;

  constructor(limits: Limits, account: Account) {
    this.limits = limits;
    this.account = account;
  }

  /** Waits for a turn. False if the batch has stopped meanwhile, or the signal aborts. */
  async grant(turn: Turn, signal: AbortSignal): Promise<boolean> {
    const { rate, modelRate, budget } = this.limits;
    const perMinute = turn === 'row' ? rate : modelRate;
    if (!perMinute && budget === undefined) return !signal.aborted;
    const due = perMinute ? (await this.account.book(turn, 60_000 / perMinute)) + performance.now() : 0;
    for (;;) {
      const { spent, halted } = await this.account.read();
      if (signal.aborted || (halted && turn === 'row') || (budget !== undefined && spent >= budget)) return false;
      const left = due - performance.now();
      if (left <= 0) return true;
      await sleep(Math.min(left, CHECK_MS), undefined, { signal }).catch(() => {});
    }
  }

  wrap(model: Model): Model {
    const { budget } = this.limits;
    const unknownPrice = () =>
      new ErrandError('setup', "--budget cannot be kept, as this model's price is unknown. Give it with --price.");
    const generate: Model['generate'] = async (request) => {
      if (budget !== undefined && model.priced === false) throw unknownPrice();
      if (!(await this.grant('call', request.signal))) {
        request.signal.throwIfAborted();
        throw new RunOver({ status: 'stopped', cause: 'interrupted', answer: budgetReached(budget) });
      }
      const reply = await model.generate(request);
      const { cost } = reply.usage;
      if (cost) await this.account.spend(cost);
      if (cost !== null || budget === undefined) return reply;
      throw unknownPrice();
    };
    return new Proxy(model, {
      get(target, name) {
        const member = name === 'generate' ? generate : Reflect.get(target, name);
        return typeof member === 'function' ? member.bind(target) : member;
      },
    });
  }
}
