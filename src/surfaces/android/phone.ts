import { setTimeout as sleep } from 'node:timers/promises';
import { ActionError } from '../../core/errors.ts';
import type { Bounds } from '../../core/screen.ts';
import type { IdCounter } from '../../core/surface.ts';
import type { Device, Output } from './adb/device.ts';
import { fault } from './faults.ts';
import { ControlIds } from './see/control-ids.ts';
import { type DeviceState, readDeviceState, readDisplaySize } from './see/device-state.ts';
import type { Entry } from './see/list-views.ts';
import { makeSnapshot, type Snapshot } from './see/snapshot.ts';
import { takeDump } from './see/take-dump.ts';

/** For this long, the dump that ended a call also answers the next `observe()`. */
const HELD_MS = 2000;
const WAKE_MS = 700;

const withoutDigits = (text: string): string => text.replace(/\d+/g, '');

/** What is known about a device's screen, and when that knowledge may be used in place of a new dump. */
export class Phone {
  /** Cancels the call or look in progress. There is only ever one. */
  signal: AbortSignal | undefined;
  /** The snapshot that the agent saw last. */
  shown: Snapshot | undefined;
  /** The last dump worked. */
  canSee = true;
  readonly #device: Device;
  readonly #ids: ControlIds;
  #latest: Snapshot | undefined;
  #touchedSince = false;
  #held: { result: Snapshot | ActionError; until: number } | undefined;
  /** Some devices only ever capture black, so equal pixels count once they have been seen to change with the tree. */
  #pixelsFollowTree = false;

  constructor(device: Device, ids: IdCounter) {
    this.#ids = new ControlIds(ids);
    this.#device = device;
  }

  query(command: string): Promise<Output> {
    return this.#device.query(command, this.signal);
  }

  /** Runs a command that may change the screen. One that puts things back goes through even after a cancel. */
  send(command: string, { cleanUp = false } = {}): Promise<Output> {
    this.#touchedSince = true;
    this.#held = undefined;
    return this.#device.send(command, cleanUp ? undefined : this.signal);
  }

  pause(ms: number): Promise<void> {
    this.#held = undefined;
    return sleep(ms, undefined, { signal: this.signal });
  }

  /** Wakes a dark display and lifts a lock screen that asks for nothing. Any other lock is the user's to open. */
  async unlockedState(): Promise<DeviceState> {
    let state = await readDeviceState(this.#device, { signal: this.signal });
    if (state.asleep || state.locked) {
      await this.send('input keyevent KEYCODE_WAKEUP; wm dismiss-keyguard');
      await this.pause(WAKE_MS);
      state = await readDeviceState(this.#device, { signal: this.signal });
    }
    if (state.asleep || state.locked) throw fault('locked');
    return state;
  }

  async display(): Promise<Bounds | undefined> {
    if (this.#latest && this.canSee) return this.#latest.state.display;
    return (
      (await this.unlockedState()).display ??
      readDisplaySize(this.#device, this.#latest?.dump.rotation ?? 0, this.signal)
    );
  }

  async observe(): Promise<Snapshot> {
    const held = this.#held && Date.now() < this.#held.until ? this.#held.result : undefined;
    try {
      if (held instanceof ActionError) throw held;
      this.shown = held ?? (await this.look());
      return this.shown;
    } finally {
      this.#held = undefined;
    }
  }

  /** Takes a dump. */
  async look(typingInto?: number): Promise<Snapshot> {
    try {
      const snapshot = await this.#capture(typingInto);
      if (this.#latest && this.#latest.dump.xml !== snapshot.dump.xml) {
        this.#pixelsFollowTree = this.#latest.state.pixels !== snapshot.state.pixels;
      }
      [this.#latest, this.#touchedSince, this.canSee] = [snapshot, false, true];
      this.#held = { result: snapshot, until: Date.now() + HELD_MS };
      return snapshot;
    } catch (error) {
      [this.#touchedSince, this.canSee] = [true, false];
      if (error instanceof ActionError) this.#held = { result: error, until: Date.now() + HELD_MS };
      throw error;
    }
  }

  /** Takes a dump, or gives undefined for a screen that cannot be read. The next `observe()` says why. */
  async tryLook(typingInto?: number): Promise<Snapshot | undefined> {
    try {
      return await this.look(typingInto);
    } catch (error) {
      if (error instanceof ActionError) return undefined;
      throw error;
    }
  }

  /** The screen as it is now: the latest dump if the window and every pixel are unchanged, or else a new one. */
  async current(): Promise<Snapshot> {
    const latest = this.#latest;
    if (!latest || this.#touchedSince || !this.#pixelsFollowTree || latest.state.secure) return this.look();
    const { pixels, window, locked, asleep } = await readDeviceState(this.#device, {
      pixels: true,
      signal: this.signal,
    });
    const same = pixels === latest.state.pixels && window === latest.state.window && !locked && !asleep;
    return same ? latest : this.look();
  }

  /** Where a control is in this snapshot, provided that it still is what the agent took it for. */
  locate(id: number, { entries }: Snapshot): Entry {
    const entry = entries.find(({ node }) => node.id === id);
    if (!entry) throw fault('gone', { id });
    const seen = this.shown?.entries.find(({ node }) => node.id === id)?.control?.title;
    if (
      seen !== undefined &&
      !entry.node.editable &&
      withoutDigits(seen) !== withoutDigits(entry.control?.title ?? '')
    ) {
      throw fault('relabelled', { id, name: entry.node.name });
    }
    if (entry.view.flags.has('disabled')) throw fault('disabled', { id });
    return entry;
  }

  async #capture(typingInto?: number, mayWake = true): Promise<Snapshot> {
    const dump = await takeDump(this.#device, this.signal).catch((error) => {
      // A dark display has no window to dump, which only its state can tell from other causes.
      if (error instanceof ActionError && error.advice.prompt === 'errors/android/no-window') return error;
      throw error;
    });
    const state = await readDeviceState(this.#device, { pixels: true, signal: this.signal });
    if (state.locked || state.asleep) {
      if (!mayWake) throw fault('locked');
      await this.unlockedState();
      return this.#capture(typingInto, false);
    }
    if (dump instanceof ActionError) throw dump;
    state.display ??= await readDisplaySize(this.#device, dump.rotation, this.signal);
    return makeSnapshot(dump, state, this.#ids, typingInto);
  }
}
