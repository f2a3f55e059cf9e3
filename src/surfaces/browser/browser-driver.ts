import { setTimeout as sleep } from 'node:timers/promises';
import type { ActionContext, Effect } from '../../core/action.ts';
import { controlById } from '../../core/find-control.ts';
import type { Screen } from '../../core/screen.ts';
import { callsOver } from '../common/call.ts';
import type { Direction } from '../common/directions.ts';
import type { Driver, Outcome, Place } from '../common/driver.ts';
import { mayHaveCalendar, pickFromCalendar } from './actions/calendar.ts';
import { drag } from './actions/dragging.ts';
import { typeAt, wheelAt } from './actions/point-actions.ts';
import { findText, readText } from './actions/read-and-find.ts';
import { typeInto } from './actions/typing.ts';
import { allowedFile, upload } from './actions/uploading.ts';
import type { BrowserState, PageControl } from './browser-state.ts';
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

  constructor(state: BrowserState, { signal, screen }: ActionContext) {
    this.state = state;
    this.signal = signal;
    this.#screen = screen;
  }

  click(place: Place): Outcome {
    if (typeof place !== 'number') return this.inTab((tab) => clickAt(tab, place));
    return this.#on(place, (target) => {
      // Its list would open outside the page, where it cannot be seen or clicked.
      if (controlById(this.#screen, place)?.options) throw fault('not-editable', { id: place, kind: 'select' });
      return click(target);
    });
  }

  type(place: Place, text: string): Outcome {
    if (typeof place !== 'number') return this.inTab((tab) => typeAt(tab, place, text));
    const field = controlById(this.#screen, place);
    if (field && mayHaveCalendar(field)) return pickFromCalendar(this.state, place, text, this.signal);
    return this.#on(place, (target) => typeInto(target, text));
  }

  select(id: number, option: string): Outcome {
    return this.#on(id, async (target) => {
      const { document, key } = target;
      if ((await about(target, document.call('readField', key))).kind !== 'select') throw fault('not-a-select', { id });
      await aimAt(target);
      const missing = await about(target, document.call('chooseOption', key, option));
      if (missing) throw fault('no-option', { id, option, options: missing.options });
    });
  }

  press(keys: string, id?: number): Outcome {
    this.state.clipboard.check(keys);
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

  upload(id: number, path: string): Outcome {
    return this.#on(id, (target) => upload(target, allowedFile(path, this.state.settings.allowPath)));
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
