import type { Browser } from './cdp/connection.ts';
import { fault } from './faults.ts';

const chord = (keys: string): RegExp => new RegExp(String.raw`(^|\s)(\w+\+)*(${keys})(\s|$)`, 'i');
const COMMAND = String.raw`(control|ctrl|meta|cmd|command)\+(shift\+)?`;
const COPY = chord(String.raw`${COMMAND}([cx]|insert)|shift\+del(ete)?`);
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

  /** Call before keys are pressed. */
  check(keys: string): void {
    const tight = keys.replace(/\s*\+\s*/g, '+');
    const [copy, paste] = [tight.search(COPY), tight.search(PASTE)];
    const isOthers = (owners.get(this.#browser) ?? this) !== this;
    if (paste >= 0 && isOthers && !(copy >= 0 && copy < paste)) throw fault('others-clipboard');
  }
}
