import { setTimeout as sleep } from 'node:timers/promises';
import type { ActionContext, Effect } from '../../core/action.ts';
import { controlById } from '../../core/find-control.ts';
import { focusedControl } from '../../core/focused-control.ts';
import type { Screen } from '../../core/screen.ts';
import { shorten } from '../../util/text.ts';
import { callsOver } from '../common/call.ts';
import type { Direction } from '../common/directions.ts';
import type { Click, Driver, Outcome, Place } from '../common/driver.ts';
import type { HeldKey } from '../common/keys.ts';
import { mayHaveCalendar, pickFromCalendar } from './actions/calendar.ts';
import { drag } from './actions/dragging.ts';
import { chooseFromDropDown } from './actions/drop-down.ts';
import { withEditing } from './actions/editing-effect.ts';
import { inspect } from './actions/inspect.ts';
import { typeAt, wheelAt } from './actions/point-actions.ts';
import { findText, readText } from './actions/read-and-find.ts';
import { RELOAD_KEYS, reload } from './actions/reload.ts';
import { checkSelected, selectText } from './actions/select-text.ts';
import { Steps } from './actions/steps.ts';
import { typeInto, writeAtCaret } from './actions/typing.ts';
import { allowedFile, upload } from './actions/uploading.ts';
import type { BrowserState, PageControl } from './browser-state.ts';
import { ignore } from './cdp/connection.ts';
import { effect, fault } from './faults.ts';
import { press } from './keyboard.ts';
import { goBack } from './navigate.ts';
import { perform } from './perform.ts';
import { about, aimAt, click, clickAt, mouse } from './pointer.ts';
import type { Tab } from './tab.ts';

export const defineCall = callsOver<BrowserDriver>();

/** Does one call in the browser. */
export class BrowserDriver implements Driver {
  readonly state: BrowserState;
  readonly signal: AbortSignal;
  readonly #screen: Screen;

  readonly #filling: ActionContext['filling'];

  constructor(state: BrowserState, { signal, screen, filling }: ActionContext) {
    this.#filling = filling;
    this.state = state;
    this.signal = signal;
    this.#screen = screen;
  }

  click(place: Place, held: HeldKey[]): Outcome {
    return this.clickWith({ held }, place);
  }

  clickWith(how: Click, place: Place): Outcome {
    if (typeof place !== 'number') return this.#editing(this.inTab((tab) => clickAt(tab, place, how)));
    return this.#editing(
      this.#on(place, (target) => {
        // Its list would open outside the page, where it cannot be seen or clicked.
        if (controlById(this.#screen, place)?.options) throw fault('not-editable', { id: place, kind: 'select' });
        return click(target, how);
      }),
    );
  }

  type(place: Place, text: string, append: boolean): Outcome {
    if (typeof place !== 'number') return this.inTab((tab) => typeAt(tab, place, text));
    const field = controlById(this.#screen, place);
    if (field && !append && mayHaveCalendar(field)) return pickFromCalendar(this.state, place, text, this.signal);
    const target = this.state.target(place);
    const steps = new Steps(this.state, this.signal);
    return steps.run(() => typeInto(steps, target, text, { append, filling: this.#filling }));
  }

  write(text: string): Outcome {
    const focused = focusedControl(this.#screen);
    const shown = focused && this.state.target(focused.id);
    const tab = this.state.tabs.current;
    const places = tab
      ? this.state.inView.filter(({ isCurrent }) => isCurrent).map((document) => ({ tab, document }))
      : [];
    const steps = new Steps(this.state, this.signal);
    return steps.run(() => writeAtCaret(steps, places, shown, text));
  }

  async selectText(id: number, words: string): Outcome {
    const target = this.state.target(id);
    let selected = words;
    const own = await this.inTab(async () => {
      selected = await selectText(target, words);
    });
    await checkSelected(target, selected);
    const told = await withEditing(this.state, this.#screen, own);
    return told === own
      ? { ...own, says: [...(own.says ?? []), effect('selected', { words: shorten(selected, 80) })], changed: true }
      : told;
  }

  inspect(id: number): Outcome {
    return inspect(this.state.target(id), controlById(this.#screen, id));
  }

  select(id: number, option: string): Outcome {
    const list = controlById(this.#screen, id);
    if (list?.role === 'combobox' && !list.options)
      return chooseFromDropDown(this.state, this.#screen, list, option, this.signal);
    return this.#editing(
      this.#on(id, async (target) => {
        const { document, key } = target;
        if ((await about(target, document.call('readField', key))).kind !== 'select')
          throw fault('not-a-select', { id });
        await aimAt(target);
        const missing = await about(target, document.call('chooseOption', key, option));
        if (missing) throw fault('no-option', { id, option, options: missing.options });
      }),
    );
  }

  async press(keys: string, id?: number): Outcome {
    this.state.clipboard.check(keys);
    const own = await this.#editing(this.#press(keys, id));
    if (own.navigated || !RELOAD_KEYS.test(keys) || !this.state.tabs.current?.isLive) return own;
    const taken = await Promise.all(this.state.inView.map((document) => document.call('wasKeyTaken').catch(ignore)));
    return taken.includes(true) ? own : reload(this.state, this.signal);
  }

  #press(keys: string, id?: number): Promise<Effect> {
    if (id === undefined) return this.inTab((tab) => press(tab, keys));
    return this.#on(id, async (target) => {
      await aimAt(target);
      if (!(await about(target, target.document.call('focus', target.key)))) throw fault('no-focus', { id });
      await press(target.tab, keys);
    });
  }

  scroll(direction: Direction, place?: Place): Outcome {
    if (typeof place === 'object') return this.inTab((tab) => wheelAt(tab, place, direction));
    const target = place === undefined ? undefined : this.state.target(place);
    return this.inTab(async (tab) => {
      // It scrolls by its own code, which only the wheel reaches.
      if (target && (await about(target, target.document.call('isDrawnEditor', target.key)))) {
        await wheelAt(tab, await aimAt(target), direction);
        return {};
      }
      const outcome = target
        ? await about(target, target.document.call('scrollAround', target.key, direction))
        : await this.#scrollPage(tab, direction);
      return outcome === 'moved' ? { changed: true } : { says: [effect('scroll-end', { direction })] };
    });
  }

  hover(place: Place): Outcome {
    const target = this.#resolve(place);
    return this.inTab(async (tab) => mouse(tab, 'mouseMoved', 'key' in target ? await aimAt(target, false) : target));
  }

  drag(from: Place, to: Place): Outcome {
    const [source, destination] = [this.#resolve(from), this.#resolve(to)];
    return this.inTab((tab) => drag(tab, source, destination));
  }

  upload(id: number, paths: string[]): Outcome {
    const { allowPath } = this.state.settings;
    return this.#on(id, (target) =>
      upload(
        target,
        paths.map((path) => allowedFile(path, allowPath)),
      ),
    );
  }

  async wait(ms: number): Outcome {
    const before = this.state.tabs.current?.loading.commits;
    await sleep(ms, undefined, { signal: this.signal });
    return this.inTab(async (tab) => ({ navigated: tab.loading.commits !== before }));
  }

  async back(): Outcome {
    return { ...(await this.inTab((tab) => goBack(this.state, tab))), navigated: true };
  }

  find(text: string): Outcome {
    return this.inTab(() => findText(this.state, text, this.signal));
  }

  read(part: number): Outcome {
    return readText(this.state, part, this.signal);
  }

  /** Does `act` in the current tab, and waits for all that it starts. */
  inTab(act: (tab: Tab) => Promise<Effect> | Promise<void>): Promise<Effect> {
    return perform(this.state, this.signal, async (tab) => (await act(tab)) ?? undefined);
  }

  #on(id: number, act: (target: PageControl) => Promise<Effect> | Promise<void>): Promise<Effect> {
    const target = this.state.target(id);
    return this.inTab(() => act(target));
  }

  async #editing(own: Promise<Effect>): Promise<Effect> {
    return withEditing(this.state, this.#screen, await own);
  }

  #resolve(place: Place) {
    return typeof place === 'number' ? this.state.target(place) : place;
  }

  /** Scrolls the page or, if it has nothing to scroll, the first of its frames that has. */
  async #scrollPage(tab: Tab, direction: Direction): Promise<string> {
    for (const document of new Set([await tab.main(), ...this.state.inView])) {
      const outcome =
        document.isCurrent && document.tab === tab ? await document.call('scrollPage', direction) : 'fixed';
      if (outcome !== 'fixed') return outcome;
    }
    return 'fixed';
  }
}
