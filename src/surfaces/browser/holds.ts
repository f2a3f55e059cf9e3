import { until } from './until.ts';

/** A quicker decision is code's, not a person's. A page that sends without end must not put deadlines off by it. */
const NOTICED_MS = 200;

/** The requests that wait for a yes. That may take minutes, so each deadline starts again when the last is let go. */
export class Holds {
  #count = 0;
  #endedAt = Number.NEGATIVE_INFINITY;

  get isHolding(): boolean {
    return this.#count > 0;
  }

  /** The latest moment at which a request was held. */
  get lastAt(): number {
    return this.isHolding ? performance.now() : this.#endedAt;
  }

  async during<Result>(decision: Promise<Result>): Promise<Result> {
    let isNoticed = false;
    const timer = setTimeout(() => {
      isNoticed = true;
      this.#count++;
    }, NOTICED_MS);
    try {
      return await decision;
    } finally {
      clearTimeout(timer);
      if (isNoticed) {
        this.#count--;
        this.#endedAt = performance.now();
      }
    }
  }

  /** Calls `late` after `ms` in which nothing was held. Returns the way to call that off. */
  deadline(ms: number, late: () => void): () => void {
    const check = (): void => {
      const left = this.lastAt + ms - performance.now();
      if (left > 0) timer = setTimeout(check, left);
      else late();
    };
    let timer = setTimeout(check, ms);
    return () => clearTimeout(timer);
  }

  async until(isMet: () => unknown, ms: number, signal?: AbortSignal): Promise<boolean> {
    for (let left = ms; left > 0; left = this.lastAt + ms - performance.now()) {
      if (await until(isMet, left, signal)) return true;
    }
    return false;
  }
}
