import { setTimeout as sleep } from 'node:timers/promises';
import { readableLines } from '../agent/find-seen.ts';
import type { RunResult } from '../core/events.ts';
import { wholly } from '../core/page-text.ts';
import type { Extraction } from '../extensions/data/extract/extract-data.ts';
import type { Workspace } from '../runtime/workspace.ts';

const TIMEOUT_MS = 5000;
const POLL_MS = 100;

interface Verdict {
  pass: boolean;
  message(): string;
}

/** For `expect.extend`, in Playwright Test and in Vitest. */
export const matchers = {
  /** Waits until the screen shows these whole words or this pattern; with `not`, until it no longer does. */
  async toShow(
    this: { isNot: boolean },
    errand: Pick<Workspace, 'observe'>,
    expected: string | RegExp,
    { timeout = TIMEOUT_MS } = {},
  ): Promise<Verdict> {
    const pattern = typeof expected === 'string' ? wholly(expected) : expected;
    for (const end = Date.now() + timeout; ; await sleep(POLL_MS)) {
      const { text, unreadable } = await errand.observe();
      // A screen that cannot be read shows neither that a text is there nor that it is not.
      const pass = unreadable ? this.isNot : readableLines(text).join('\n').search(pattern) >= 0;
      const message = () => `Expected the screen ${this.isNot ? 'not ' : ''}to show ${expected}. It shows:\n${text}`;
      if (pass !== this.isNot || Date.now() > end) return { pass, message };
    }
  },

  toBeDone({ status, answer }: RunResult): Verdict {
    const pass = status === 'done';
    return { pass, message: () => `Expected the run ${pass ? 'not ' : ''}to be done. It ended ${status}: ${answer}` };
  },

  /** Every value of an extraction is in the page's text, and the whole page was read. */
  toBeVerified({ unverified, partial }: Extraction): Verdict {
    const faults = [
      ...unverified.map((path) => `${path} is not in the page's text`),
      ...(partial ? ['a part was not read'] : []),
    ];
    return { pass: faults.length === 0, message: () => `${faults.join('; ') || 'Every value is verified'}.` };
  },
};
