import { setTimeout as sleep } from 'node:timers/promises';
import type { Effect } from '../../core/action.ts';
import { ActionError } from '../../core/errors.ts';
import { printScreen } from '../../core/print-screen.ts';
import type { Screen } from '../../core/screen.ts';
import type { IdCounter } from '../../core/surface.ts';
import { poll } from '../common/poll.ts';
import { CarriedText } from './act/paste.ts';
import { type Backend, type DesktopWindow, NotResponding } from './backend.ts';
import { fault } from './faults.ts';
import type { Programs } from './programs/programs.ts';
import { ControlIds } from './see/control-ids.ts';
import type { Listed } from './see/list-widgets.ts';
import { titleOf } from './see/other-windows.ts';
import { NO_WINDOW, type Snapshot, takeSnapshot } from './see/snapshot.ts';
import { addressOf, type CellPlace } from './sheet/sheet.ts';

const POLL_MS = 40;
const QUIET_MS = 120;
const REACTION_MS = 400;
const PASSAGE_MS = 1500;
const RAISE_MS = 3000;
const SETTLE_MS = 3000;
const REPAINT_MS = 100;
/** As many as one call can name. */
const CELLS_NAMED = 2;

export interface ListedControl extends Listed {
  id: number;
}

const looksOf = ({ window, screen }: Snapshot): string =>
  JSON.stringify([
    window?.key,
    window?.bounds,
    printScreen({ ...screen, nodes: screen.nodes.filter((node) => !node.ambient) }),
  ]);

/** Whether a window is on its way in or out: the program, the window manager and the focus each follow in turn. */
function inPassage(from: Snapshot, now: Snapshot): boolean {
  if (!now.window) return false;
  if (from.window?.active && !now.window.active) return true;
  if (now.window.key !== from.window?.key && now.opaque) return true;
  return now.window.pid === from.window?.pid && now.unmapped !== from.unmapped;
}

/** Keeps track of the window that the agent works in, and of what it last saw there. */
export class Desktop {
  readonly backend: Backend;
  readonly programs: Programs;
  snapshot: Snapshot = NO_WINDOW;
  readonly carried = new CarriedText();
  private readonly ids: ControlIds;
  private named: { table: string; place: CellPlace }[] = [];
  private signal: AbortSignal | undefined;

  constructor(backend: Backend, programs: Programs, counter: IdCounter) {
    this.ids = new ControlIds(counter);
    this.backend = backend;
    this.programs = programs;
  }

  /** The windows that the agent may see, the frontmost first. */
  async windows(): Promise<DesktopWindow[]> {
    return (await this.backend.windows()).filter((window) => this.programs.maySee(window));
  }

  observe(): Promise<Screen> {
    return this.explained(async () => (await this.look()).screen);
  }

  /** For work that may be refused with no harm to the call. */
  readonly unlessRefused = (error: unknown): undefined => {
    if (error instanceof ActionError) return undefined;
    throw error;
  };

  /** Runs one call, and says whether it led to another window. */
  perform(call: () => Promise<Effect | undefined>, signal: AbortSignal): Promise<Effect> {
    const before = this.snapshot.window?.key;
    return this.explained(async () => ({ ...(await call()), navigated: this.snapshot.window?.key !== before }), signal);
  }

  /** Looks at the active window, or at the frontmost allowed one. */
  async look(): Promise<Snapshot> {
    const windows = await this.windows();
    const window = windows.find(({ active }) => active) ?? windows[0];
    if (window) return this.lookAt(window, windows);
    this.snapshot = NO_WINDOW;
    return this.snapshot;
  }

  /** Brings the window that was last seen to the front, since keys and clicks go to whatever is there. */
  async front(): Promise<DesktopWindow> {
    const key = this.snapshot.window?.key;
    if (key === undefined) throw fault('no-window');
    const window = (await this.windows()).find((candidate) => candidate.key === key);
    if (!window) throw fault('window-closed');
    if (window.active) return window;
    const raised = await this.raise(window);
    if (raised.key !== key) throw fault('not-in-front', { title: titleOf(window) });
    return raised;
  }

  /** Gives the window that came to the front: this one, or a dialog that holds it up. */
  async raise(window: DesktopWindow): Promise<DesktopWindow> {
    await this.backend.raise(window);
    const answers = ({ active, key, dialog, pid }: DesktopWindow) =>
      active && (key === window.key || (dialog && pid === window.pid));
    const raised = await this.poll(RAISE_MS, async () => (await this.windows()).find(answers));
    if (!raised) throw fault('not-in-front', { title: titleOf(window) });
    await this.pause(REPAINT_MS);
    return raised;
  }

  /** Looks again at the window that was last seen, once it is in front. */
  async refresh(): Promise<Snapshot> {
    return this.lookAt(await this.front(), await this.windows());
  }

  /** The control as it is now. */
  async target(id: number): Promise<ListedControl> {
    await this.refresh();
    return this.control(id);
  }

  /** The control with this id, even if it is disabled. */
  find(id: number): Omit<ListedControl, 'id'> | undefined {
    return this.snapshot.listed.find(({ kind, widget }) => kind !== 'text' && this.ids.peek(widget) === id);
  }

  /** The control as it was last seen. */
  control(id: number): ListedControl {
    const found = this.find(id);
    if (!found) throw fault('gone', { id });
    if (found.widget.states.includes('disabled')) throw fault('disabled', { id });
    return { ...found, id };
  }

  /** From the next look on, this cell of the sheet in view is listed as a control. */
  nameCell(place: CellPlace): void {
    const table = this.snapshot.listed.find(({ widget }) => widget.sheet)?.widget.key ?? '';
    const others = this.named.filter((one) => one.table === table && addressOf(one.place) !== addressOf(place));
    this.named = [...others, { table, place }].slice(-CELLS_NAMED);
  }

  /** Waits for the screen to react and come to rest. Programs send no events to rely on, so it keeps looking. */
  async settle({ newWindow = false } = {}): Promise<void> {
    const [began, from] = [performance.now(), this.snapshot];
    let [looks, changedAt] = [looksOf(from), Number.NaN];
    try {
      await this.poll(SETTLE_MS, async () => {
        const lookedAt = performance.now();
        const now = await this.look();
        if (looksOf(now) !== looks) [looks, changedAt] = [looksOf(now), performance.now()];
        if (newWindow && now.window?.key === from.window?.key) return false;
        if (inPassage(from, now)) return lookedAt - (changedAt || began) > PASSAGE_MS;
        return Number.isNaN(changedAt) ? lookedAt - began > REACTION_MS : lookedAt - changedAt > QUIET_MS;
      });
    } catch (error) {
      // The call was made; the next look will tell if the program is still busy.
      if (!(error instanceof NotResponding)) throw error;
    }
  }

  /** Asks until the answer is something, or the time is up. */
  poll<Answer>(ms: number, ask: () => Promise<Answer | undefined | false>): Promise<Answer | undefined> {
    return poll(ask, { ms, everyMs: POLL_MS, signal: this.signal });
  }

  pause(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.signal });
  }

  private async lookAt(window: DesktopWindow, windows: DesktopWindow[]): Promise<Snapshot> {
    const others = windows.filter(({ key }) => key !== window.key);
    try {
      this.snapshot = await takeSnapshot(this.backend, window, others, this.ids, ({ key }) =>
        this.named.flatMap(({ table, place }) => (table === key ? [place] : [])),
      );
    } catch (error) {
      this.snapshot = { ...NO_WINDOW, window, frozen: true };
      if (this.backend.listsFrozen) this.snapshot.view = await this.backend.onScreen(window.bounds);
      throw error;
    }
    return this.snapshot;
  }

  /** Turns a program's silence into advice. */
  async explained<Result>(work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    this.signal = signal;
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof NotResponding)) throw error;
      const { window } = this.snapshot;
      const windows = this.backend.listsFrozen ? await this.windows() : undefined;
      const others = windows?.filter(({ pid }) => pid !== window?.pid).map(titleOf) ?? [];
      throw fault('frozen', { program: windows && window?.program, others });
    } finally {
      this.signal = undefined;
    }
  }
}
