import pTimeout from 'p-timeout';
import { type Browser, ignore } from './cdp/connection.ts';
import { fault } from './faults.ts';

const chord = (keys: string): RegExp => new RegExp(String.raw`(^|\s)(\w+\+)*(${keys})(\s|$)`, 'i');
const COMMAND = String.raw`(control|meta)\+(shift\+)?`;
const COPY = chord(String.raw`${COMMAND}([cx]|insert)|shift\+delete`);
const PASTE = chord(String.raw`${COMMAND}v|shift\+insert`);

/** Who copied last in each browser, as all its contexts share one clipboard. */
const owners = new WeakMap<Browser, Clipboard>();

const READ_MS = 10_000;

/** Pastes into a blank page in a context of its own, so that no site is given leave to read the clipboard. */
async function readClipboard({ connection: { root } }: Browser): Promise<string> {
  const context = await root.send('Target.createBrowserContext', {});
  try {
    const { targetId } = await root.send('Target.createTarget', { url: 'about:blank', ...context });
    const page = root.child((await root.send('Target.attachToTarget', { targetId, flatten: true })).sessionId);
    const run = async (expression: string) => (await page.send('Runtime.evaluate', { expression })).result.value;
    await run("document.body.appendChild(document.createElement('textarea')).focus()");
    await page.send('Input.dispatchKeyEvent', { type: 'keyDown', commands: ['paste'] });
    return await run('document.activeElement.value');
  } finally {
    await root.send('Target.disposeBrowserContext', context).catch(ignore);
  }
}

/** Keeps a run from pasting what another run has copied. */
export class Clipboard {
  readonly #browser: Browser;
  #isFresh = false;

  constructor(browser: Browser) {
    this.#browser = browser;
  }

  noteCopy(): void {
    owners.set(this.#browser, this);
    this.#isFresh = true;
  }

  /** What this run has copied since it was last asked. The user's own browser copies to the system's clipboard. */
  async take(): Promise<string | undefined> {
    const isOwn = () => owners.get(this.#browser) === this;
    if (!this.#isFresh || this.#browser.isAttached || !isOwn()) return undefined;
    this.#isFresh = false;
    const text = await pTimeout(readClipboard(this.#browser), { milliseconds: READ_MS }).catch(() => {
      throw fault('not-carried');
    });
    return isOwn() ? text : undefined;
  }

  /** Call before keys are pressed, with their normalized spelling. */
  check(keys: string): void {
    const [copy, paste] = [keys.search(COPY), keys.search(PASTE)];
    const isOthers = (owners.get(this.#browser) ?? this) !== this;
    if (paste >= 0 && isOthers && !(copy >= 0 && copy < paste)) throw fault('others-clipboard');
  }
}
