import { APPS, LAUNCHER, launcher } from './apps.ts';
import { clipped, viewAt } from './views.ts';

export const KEYBOARD_TOP = 1500;
export const OWN_KEYBOARD = 'test.keys/.Keys';
const HOLD_MS = 500;
const FLING_MS = 150;

/** A pretend Android: a stack of windows, a keyboard, and the data of its apps. Tests set its faults directly. */
export class System {
  api = 35;
  notes = [
    { title: 'Groceries', body: 'Oats and pears' },
    { title: 'Packing', body: 'Boots' },
  ];
  switches = { 'Wi-Fi': true, Bluetooth: false };
  signIns = [];
  /** `swipe` or `pin`. */
  lock = undefined;
  asleep = false;
  keyboards = { installed: [OWN_KEYBOARD], enabled: [OWN_KEYBOARD], current: OWN_KEYBOARD };
  keyboardShown = false;
  /** The model of the field that has the focus. */
  focus = undefined;
  /** Every program run, with its arguments. */
  log = [];
  /** By program: a function that answers in its place, unless it returns nothing. */
  faults = {};
  #windows = [];
  #cursor = 0;

  constructor() {
    this.home();
  }

  get window() {
    return this.#windows.at(-1);
  }

  get root() {
    return clipped(this.window.draw());
  }

  home() {
    [this.#windows, this.app] = [[], LAUNCHER];
    launcher(this);
  }

  launch(app) {
    this.home();
    this.app = app;
    APPS[app].start(this);
  }

  open(activity, draw, { secure = false } = {}) {
    this.#windows.push({ app: this.app, activity, draw, secure });
    [this.focus, this.keyboardShown] = [undefined, false];
  }

  close() {
    if (this.#windows.length > 1) this.#windows.pop();
    [this.app, this.focus, this.keyboardShown] = [this.window.app, undefined, false];
  }

  tap(x, y) {
    if (this.keyboardShown && y >= KEYBOARD_TOP) return this.write('k');
    const hit = viewAt(this.root, x, y, (view) => view.tap || view.model);
    if (hit?.disabled) return;
    if (hit?.tap) return hit.tap();
    // The cursor goes where the finger was, which is not the end.
    if (hit) [this.focus, this.keyboardShown, this.#cursor] = [hit.model, true, Math.floor(hit.model.text.length / 2)];
  }

  swipe(x, y, toX, toY, ms = 300) {
    if (this.keyboardShown && y >= KEYBOARD_TOP) return this.write('glide');
    if (x === toX && y === toY)
      return ms < HOLD_MS ? this.tap(x, y) : viewAt(this.root, x, y, (view) => view.hold)?.hold();
    viewAt(this.root, x, y, (view) => view.scroll)?.scroll((y - toY) * (ms < FLING_MS ? 5 : 1));
  }

  drag(x, y, toX, toY) {
    const [from, to] = [viewAt(this.root, x, y, (view) => view.drop), viewAt(this.root, toX, toY, (view) => view.drop)];
    if (to) from?.drop(to);
  }

  write(text, from = this.#cursor, to = this.#cursor) {
    if (!this.focus) return;
    const { text: old, format = (same) => same } = this.focus;
    this.focus.text = format(old.slice(0, Math.max(0, from)) + text + old.slice(to));
    this.#cursor = Math.max(0, this.focus.text.length - old.slice(to).length);
  }

  key(name) {
    const keys = {
      BACK: () => (this.keyboardShown ? Object.assign(this, { keyboardShown: false }) : this.close()),
      HOME: () => this.home(),
      WAKEUP: () => Object.assign(this, { asleep: false }),
      ENTER: () => (this.focus?.multiline ? this.write('\n') : this.focus?.enter?.()),
      DEL: () => this.write('', this.#cursor - 1),
      FORWARD_DEL: () => this.write('', this.#cursor, this.#cursor + 1),
      MOVE_END: () => {
        this.#cursor = `${this.focus?.text}\n`.indexOf('\n', this.#cursor);
      },
    };
    keys[name]?.();
  }
}
