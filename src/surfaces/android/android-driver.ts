import type { Effect } from '../../core/action.ts';
import { controlById } from '../../core/find-control.ts';
import { areaOf } from '../../core/geometry.ts';
import { type Message, message } from '../../core/message.ts';
import type { Screen } from '../../core/screen.ts';
import { type Direction, isStep, type Step, stepTowards } from '../common/directions.ts';
import type { Driver, Place } from '../common/driver.ts';
import { inspection, isRedacted } from '../common/inspection.ts';
import type { HeldKey } from '../common/keys.ts';
import { aimAt, aimAtPlace } from './act/aim.ts';
import { findText } from './act/find-text.ts';
import { drag, hold, tap } from './act/gestures.ts';
import { keyCodes, pressTogether, requireChords } from './act/keys.ts';
import { openApp } from './act/open-app.ts';
import { Reader } from './act/reader.ts';
import { hasMoved, MAX_FLINGS, mainScroller, scrollerOf, swipeBox, swipeIn, swipeThrough } from './act/scrolling.ts';
import { focusField, planTyping, typeAt, typeInto } from './act/type-text.ts';
import { effect, fault } from './faults.ts';
import type { Phone } from './phone.ts';
import type { Entry } from './see/list-views.ts';
import type { Snapshot } from './see/snapshot.ts';

interface Swipe {
  /** Absent if the screen cannot be read. */
  after: Snapshot | undefined;
  moved: boolean;
  /** The id of what was swiped. */
  scroller: number | undefined;
}

/** The Android calls. Each ends with the one dump that the agent's next look needs. */
export class AndroidDriver implements Driver {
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

  async click(place: Place, held: HeldKey[]): Promise<Effect> {
    if (held.length > 0) throw fault('cannot-hold');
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

  async inspect(id: number, screen: Screen): Promise<Effect> {
    const { node } = this.#phone.locate(id, await this.#phone.current());
    const shown = controlById(screen, id)?.value;
    return inspection({ id, role: node.role, name: node.name, value: isRedacted(shown) ? shown : node.value });
  }

  async type(id: Place, text: string, append: boolean): Promise<Effect> {
    const typing = { ...(await planTyping(this.#phone, text)), append };
    if (typeof id !== 'number') return this.#settle(await typeAt(this.#phone, id, typing));
    const says = await typeInto(this.#phone, await focusField(this.#phone, id, await this.#phone.current()), typing);
    // A password's field looks the same after a second password.
    return typing.enter ? this.#settle(says) : { says, changed: this.#isPassword(id) };
  }

  async press(keys: string, id?: number): Promise<Effect> {
    const chords = keyCodes(keys);
    await requireChords(this.#phone, chords);
    if (id === undefined) await this.#phone.unlockedState();
    else {
      const snapshot = await this.#phone.current();
      const { node, view } = this.#phone.locate(id, snapshot);
      if (node.editable) await focusField(this.#phone, id, snapshot);
      else if (!view.flags.has('focused')) {
        // Only a tap can give it the focus, and that is also all that these two keys would do.
        if (!['ENTER', 'SPACE'].includes(chords.join())) throw fault('cannot-focus', { id });
        await tap(this.#phone, (await aimAt(this.#phone, id, snapshot)).point);
        return this.#settle();
      }
    }
    for (const codes of chords) await pressTogether(this.#phone, codes);
    return this.#settle();
  }

  async scroll(direction: Direction, place?: Place): Promise<Effect> {
    if (!isStep(direction)) return this.#scrollToEnd(direction, place);
    if (typeof place === 'object') {
      await swipeThrough(this.#phone, place, direction);
      return this.#settle();
    }
    const { after, moved } = await this.#swipe(direction, place);
    if (!moved) throw fault('cannot-scroll', { direction });
    return { ...this.#compare(after), changed: true };
  }

  async wait(ms: number): Promise<Effect> {
    await this.#phone.pause(ms);
    return {};
  }

  back(): Promise<Effect> {
    return this.press('Back');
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

  /** Flings until nothing moves, and says so if it stops before that. */
  async #scrollToEnd(direction: Direction, place?: Place): Promise<Effect> {
    let area = place;
    for (let flings = 1; ; flings++) {
      const { after, moved, scroller } = await this.#swipe(stepTowards(direction), area, { fling: true });
      if (!moved) return { ...this.#compare(after), ...(flings > 1 && { changed: true }) };
      // A row that stood for its list is out of view by now.
      if (typeof area === 'number') area = scroller;
      if (!after || flings === MAX_FLINGS) {
        return { ...this.#compare(after), changed: true, says: [message('effects/scroll-unfinished', { direction })] };
      }
    }
  }

  async #swipe(direction: Step, place?: Place, speed?: { fling: boolean }): Promise<Swipe> {
    const phone = this.#phone;
    const before = typeof place === 'number' || phone.canSee ? await phone.current() : undefined;
    let entry: Entry | undefined;
    if (typeof place === 'object') await swipeThrough(phone, place, direction, speed);
    else {
      entry =
        before &&
        (place ? scrollerOf(phone.locate(place, before), before, direction) : mainScroller(before, direction));
      const box = before ? swipeBox(before, entry) : await phone.display();
      if (!box || areaOf(box) === 0) throw fault('under-keyboard', { id: entry?.node.id });
      await swipeIn(phone, box, direction, speed);
    }
    const after = await phone.tryLook();
    // A map or a game may have moved although its tree has not.
    const moved =
      !before || !after || hasMoved(before, after) || (!entry && before.state.pixels !== after.state.pixels);
    return { after, moved, scroller: entry?.node.id };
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
    return { changed: true, says: [effect('keyboard', { shown })] };
  }
}
