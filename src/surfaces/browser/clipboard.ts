import type { Browser } from './cdp/connection.ts';
import { fault } from './faults.ts';

const chord = (keys: string): RegExp => new RegExp(String.raw`(^|\s)(\w+\+)*(${keys})(\s|$)`, 'i');
const COMMAND = String.raw`(control|meta)\+(shift\+)?`;
const COPY = chord(String.raw`${COMMAND}([cx]|insert)|shift\+delete`);
const PASTE = chord(String.raw`${COMMAND}v|shift\+insert`);

/** Who copied last in each browser, as all its contexts share one clipboard. */
const owners = new WeakMap<Browser, Clipboard>();

/** Keeps a run from pasting what another run has copied. */
export class Clipboard {
  readonly #browser: Browser;

  constructor(browser: Browser) {
    this.#browser = browser;
  }

  noteCopy(): void {
    owners.set(this.#browser, this);
  }

  /** Call before keys are pressed, with their normalized spelling. */
  check(keys: string): void {
    const [copy, paste] = [keys.search(COPY), keys.search(PASTE)];
    const isOthers = (owners.get(this.#browser) ?? this) !== this;
    if (paste >= 0 && isOthers && !(copy >= 0 && copy < paste)) throw fault('others-clipboard');
  }
}
