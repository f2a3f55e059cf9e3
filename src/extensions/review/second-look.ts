import type { Action } from '../../core/action.ts';
import { ActionError, ErrandError } from '../../core/errors.ts';
import { type Message, message } from '../../core/message.ts';
import { addressActs, isReading } from '../../core/request.ts';
import { NO_SCREEN } from '../../core/screen.ts';
import type { Surface } from '../../core/surface.ts';
import { abortable } from '../../util/abortable.ts';
import type { HostedRun } from '../common/extension-host.ts';
import type { SafeAddresses } from './safe-addresses.ts';

const STOPPED = message('review/stopped');

const readerOf = (actions: readonly Action[]): Action | undefined =>
  actions.find(({ name, does }) => name === 'read' && does === 'report');

/** What the evaluator asked to read, and what it got. `stopped` counts the page's requests that were not let out. */
export interface Look {
  url: string | undefined;
  says: Message[];
  stopped: number;
}

/**
 * The evaluator's own reading. It works no control. An address is loaded in another browser context, which has a copy
 * of the agent's cookies and lets out no request that could write, so the agent's page stays as it is.
 */
export class SecondLook {
  private copy: Promise<Surface> | undefined;
  private stopped = 0;
  private readonly run: HostedRun;
  private readonly addresses: SafeAddresses;

  constructor(run: HostedRun, addresses: SafeAddresses) {
    this.run = run;
    this.addresses = addresses;
  }

  get canRead(): boolean {
    return readerOf(this.run.operator.actions) !== undefined;
  }

  /** In the user's own browser, there are no cookies of the run's to copy. */
  get canLoad(): boolean {
    return this.canRead && this.run.operator.traits.has('saveState');
  }

  /** Reads a part of the page at `url`, or else of the agent's screen. */
  async read(url: string | undefined, part: number): Promise<Look> {
    const { operator, signal } = this.run;
    this.stopped = 0;
    const says = await abortable(this.textOf(url, part), signal).catch((error) => {
      if (error instanceof ActionError) return [error.advice];
      throw error;
    });
    return operator.admit({ url, says, stopped: this.stopped });
  }

  async close(): Promise<void> {
    await this.copy?.then(
      (surface) => surface.close(),
      () => {},
    );
  }

  private async textOf(url: string | undefined, part: number): Promise<Message[]> {
    const { operator, signal } = this.run;
    const { actions } = url ? await this.load(url) : operator;
    const screen = url ? NO_SCREEN : await operator.current(signal);
    const effect = await readerOf(actions)?.run({ part }, { screen, signal });
    return effect?.says ?? [];
  }

  private async load(url: string): Promise<Surface> {
    const { operator, signal, emit } = this.run;
    const address = URL.parse(url, (await operator.current(signal)).location)?.href ?? url;
    if (!this.canLoad || !this.addresses.has(address)) throw new ActionError(message('errors/review/not-visited'));
    this.copy ??= this.run.openSpareBrowser().then((surface) => this.prepare(surface));
    const copy = await this.copy;
    // Only a new document has nothing left of the one before, whose address may differ by its fragment alone.
    await copy.visit?.('about:blank', signal).catch(() => {});
    this.stopped = 0;
    await copy.visit?.(address, signal).catch((error) => {
      if (!(error instanceof ErrandError && error.cause instanceof ActionError)) throw error;
      if (error.cause.advice !== STOPPED) throw error.cause;
    });
    const { location, title } = await copy.observe(signal);
    emit({ type: 'visited', ...operator.redact({ location, title }) });
    return copy;
  }

  private async prepare(copy: Surface): Promise<Surface> {
    try {
      const state = await this.run.operator.saveState();
      if (state) await copy.restoreState?.(state);
      await copy.filterRequests?.(({ method, url }) => {
        if (isReading(method) && !addressActs(url)) return undefined;
        this.stopped++;
        return STOPPED;
      });
      return copy;
    } catch (error) {
      await copy.close();
      throw error;
    }
  }
}
