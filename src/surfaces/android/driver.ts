import type { Effect } from '../../core/action.ts';
import { ActionError } from '../../core/errors.ts';
import { type Message, message } from '../../core/message.ts';
import type { Screen } from '../../core/screen.ts';
import { aimAt, aimAtPlace, type Place } from './act/aim.ts';
import { findText } from './act/find-text.ts';
import { drag, hold, tap } from './act/gestures.ts';
import { parseKeys, pressTogether } from './act/keys.ts';
import { openApp } from './act/open-app.ts';
import { Reader } from './act/reader.ts';
import {
  type Direction,
  hasMoved,
  mainScroller,
  scrollerOf,
  swipeBox,
  swipeIn,
  swipeThrough,
} from './act/scrolling.ts';
import { focusField, planTyping, typeAt, typeInto } from './act/type-text.ts';
import { area } from './geometry.ts';
import type { Phone } from './phone.ts';
import type { Snapshot } from './see/snapshot.ts';

/** The Android calls. Each ends with the one dump that the agent's next look needs. */
export class Driver {
  readonly #phone: Phone;
  readonly #reader = new Reader();

  constructor(phone: Phone) {
    this.#phone = phone;
  }

  /** Lets `signal` cancel whatever is done next. */
  until(signal: AbortSignal | undefined): this {
    this.#phone.signal = signal;
    return this;
  }

  async observe(): Promise<Screen> {
    return (await this.#phone.observe()).screen;
  }

  async click(place: Place): Promise<Effect> {
    await tap(this.#phone, (await aimAtPlace(this.#phone, place)).point);
    return this.#settle();
  }

  async longPress(place: Place): Promise<Effect> {
    await hold(this.#phone, (await aimAtPlace(this.#phone, place)).point);
    return this.#settle();
  }

  async drag(source: Place, destination: Place): Promise<Effect> {
    const first = await aimAtPlace(this.#phone, source);
    const to = await aimAtPlace(this.#phone, destination, first.snapshot);
    // Putting the keyboard away for the second may have moved the first.
    const from = await aimAtPlace(this.#phone, source, to.snapshot);
    await drag(this.#phone, from.point, to.point);
    return this.#settle();
  }

  async type(id: Place, text: string): Promise<Effect> {
    const typing = await planTyping(this.#phone, text);
    if (typeof id !== 'number') return this.#settle(await typeAt(this.#phone, id, typing));
    const says = await typeInto(this.#phone, await focusField(this.#phone, id, await this.#phone.current()), typing);
    // A password's field looks the same after a second password.
    return typing.enter ? this.#settle(says) : { says, changed: this.#isPassword(id) };
  }

  async press(keys: string, id?: number): Promise<Effect> {
    const codes = parseKeys(keys);
    if (id === undefined) await this.#phone.unlockedState();
    else {
      const snapshot = await this.#phone.current();
      const { node, view } = this.#phone.locate(id, snapshot);
      if (node.editable) await focusField(this.#phone, id, snapshot);
      else if (!view.flags.has('focused')) {
        // Only a tap can give it the focus, and that is also all that these two keys would do.
        if (!['ENTER', 'SPACE'].includes(codes.join()))
          throw new ActionError(message('errors/android/cannot-focus', { id }));
        await tap(this.#phone, (await aimAt(this.#phone, id, snapshot)).point);
        return this.#settle();
      }
    }
    await pressTogether(this.#phone, codes);
    return this.#settle();
  }

  async scroll(direction: Direction, id?: Place): Promise<Effect> {
    if (typeof id === 'object') {
      await swipeThrough(this.#phone, id, direction);
      return this.#settle();
    }
    const before = id !== undefined || this.#phone.canSee ? await this.#phone.current() : undefined;
    const entry =
      before &&
      (id === undefined
        ? mainScroller(before, direction)
        : scrollerOf(this.#phone.locate(id, before), before, direction));
    const box = before ? swipeBox(before, entry) : await this.#phone.display();
    if (!box || area(box) === 0)
      throw new ActionError(message('errors/android/under-keyboard', { id: entry?.node.id }));
    await swipeIn(this.#phone, box, direction);
    const after = await this.#phone.tryLook();
    const effect = this.#compare(after);
    // A map or a game may have moved although its tree has not.
    const moved =
      !before || !after || hasMoved(before, after) || (!entry && before.state.pixels !== after.state.pixels);
    if (!moved) throw new ActionError(message('errors/android/cannot-scroll', { direction }));
    return { ...effect, changed: true };
  }

  async wait(seconds: number): Promise<Effect> {
    await this.#phone.pause(seconds * 1000);
    return {};
  }

  async openApp(name: string): Promise<Effect> {
    await this.#phone.unlockedState();
    await openApp(this.#phone, name);
    return this.#settle();
  }

  find(text: string): Promise<Effect> {
    return findText(this.#phone, text);
  }

  read(part: number): Promise<Effect> {
    return this.#reader.read(this.#phone, part);
  }

  #isPassword(id: number): boolean {
    return this.#phone.shown?.entries.some(({ node, view }) => node.id === id && view.flags.has('password')) ?? false;
  }

  /** A dump waits until the screen is quiet, so it is also how a call settles. */
  async #settle(says: Message[] = []): Promise<Effect> {
    const effect = this.#compare(await this.#phone.tryLook());
    return { ...effect, says: [...says, ...(effect.says ?? [])] };
  }

  /** What the nodes of two screens would not show. */
  #compare(after: Snapshot | undefined): Effect {
    const before = this.#phone.shown;
    if (!before || !after) return { changed: true };
    if (before.screen.location !== after.screen.location || before.screen.title !== after.screen.title) {
      return { navigated: true };
    }
    const shown = after.state.keyboardShown;
    if (shown === before.state.keyboardShown) return {};
    return { changed: true, says: [message('effects/android/keyboard', { shown })] };
  }
}
