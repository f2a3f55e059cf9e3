import type { FromPanel, Outcome, Start, ToPanel } from '../../../src/server/panel/protocol.ts';
import { activePage } from '../pages.ts';
import { askStatus, openRelay } from '../server.ts';
import type { Pairing, Turn } from '../stored.ts';
import type { Loss } from './attached-tabs.ts';
import { readSelection } from './read-selection.ts';
import { Relay } from './relay.ts';

/** Chrome ends a worker that has been silent for 30 s. */
const PING_MS = 20_000;
const CONNECT_MS = 10_000;
const FINISH_MS = 15_000;
const RECORDING_CUT = 'The recording was cut off. What the server has of it is in the studio, under History.';

const LOSSES: Record<Loss, string> = {
  closed: 'The tab was closed, so the task stopped. Open the page and send the task again.',
  cancelled: 'You cancelled Chrome’s debugging bar, so the task stopped. Errand needs the bar while it works.',
  'off-limits':
    'The tab went to a page that is closed to Errand, or another extension put a frame in it, so the task stopped. Go to a web page and send the task again.',
};

interface TaskOptions {
  pairing: Pairing;
  windowId: number;
  conversation: string;
  profile: string | undefined;
  /** The turn has changed. */
  changed(): void;
}

/** Attaches the browser to the server for one task. Nothing is connected or attached before it or after it. */
export class Task {
  readonly turn: Turn;
  /** Resolves once every tab has been let go. */
  released: Promise<unknown> = Promise.resolve();
  readonly #options: TaskOptions;
  readonly #relay: Relay;
  readonly #ping = setInterval(() => this.tell({ type: 'ping' }), PING_MS);
  /** What the user said before the run had begun. */
  #early: FromPanel[] | undefined = [];
  #socket: WebSocket | undefined;

  constructor(turn: Turn, options: TaskOptions) {
    this.turn = turn;
    this.#options = options;
    this.#relay = new Relay({
      serverPort: options.pairing.port,
      windowId: options.windowId,
      send: (text) => this.#send(text),
      lost: (why) => this.stop({ status: 'stopped', answer: LOSSES[why] }),
    });
    this.#begin().catch((error) => this.end({ status: 'failed', answer: error.message }));
  }

  tell(message: FromPanel): void {
    if (this.#early) this.#early.push(message);
    else this.#send(`!${JSON.stringify(message)}`);
  }

  /** The message is shown at once, and counts as unread until the server says that the agent has it. */
  steer(text: string): void {
    this.turn.unread = [...(this.turn.unread ?? []), text];
    this.tell({ type: 'steer', text });
    this.#options.changed();
  }

  /** A recording waits for its script, however it is ended. */
  stop(outcome: Outcome): void {
    if (!this.turn.isRecording || this.#early) {
      this.end(outcome);
      return;
    }
    this.tell({ type: 'finish' });
    setTimeout(() => this.end({ status: 'stopped', answer: RECORDING_CUT }), FINISH_MS);
  }

  /** Waits for no one: with the debugger detached, nothing more can reach a page. */
  end(outcome: Outcome): void {
    if (this.turn.outcome) return;
    Object.assign(this.turn, { outcome, progress: undefined });
    clearInterval(this.#ping);
    this.#socket?.close();
    this.released = this.#relay.close();
    this.#options.changed();
  }

  #send(text: string): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(text);
  }

  async #begin(): Promise<void> {
    const { pairing, conversation, profile } = this.#options;
    // A socket does not tell why it was refused.
    await askStatus(pairing);
    const place = await this.#enterActiveTab();
    if (this.turn.outcome) return;
    this.#options.changed();
    const socket = openRelay(pairing);
    this.#socket = socket;
    const deadline = setTimeout(() => socket.close(), CONNECT_MS);
    socket.onopen = () => {
      clearTimeout(deadline);
      const early = this.#early ?? [];
      this.#early = undefined;
      const { task, isRecording } = this.turn;
      this.tell(
        isRecording
          ? { type: 'record', task, front: place.front }
          : { type: 'start', task, conversation, profile, ...place },
      );
      for (const message of early) this.tell(message);
    };
    socket.onmessage = ({ data }: MessageEvent<string>) =>
      data.startsWith('!') ? this.#hear(JSON.parse(data.slice(1))) : this.#relay.receive(data);
    const gone = 'The server went away. Start it, and send the task again.';
    socket.onclose = () => this.end({ status: 'stopped', answer: this.turn.isRecording ? RECORDING_CUT : gone });
  }

  async #enterActiveTab(): Promise<Pick<Start, 'front' | 'address' | 'selection'>> {
    const { tabs } = this.#relay;
    const [page] = await Promise.all([activePage(this.#options.windowId), tabs.refresh()]);
    const tab = page && tabs.all.get(page.tabId);
    if (!tab) {
      this.turn.entries.push({ kind: 'note', text: 'This page is closed to Errand, so it opens a new tab.' });
      return {};
    }
    await tab.attach().catch(({ message }) => {
      throw new Error(`Chrome does not let Errand into this tab (${message.replace(/\.$/, '')}). Try another tab.`);
    });
    tabs.visit(tab);
    const selection = this.turn.isRecording ? undefined : await readSelection(tab);
    Object.assign(this.turn, { page: tab.title, selection });
    return { front: tab.targetId, address: tab.url, selection };
  }

  #hear(message: ToPanel): void {
    const { entries } = this.turn;
    if (message.type === 'ended') this.end(message.outcome);
    else if (message.type === 'state') this.turn.progress = message.state;
    else if (message.type === 'steps') this.turn.entries = message.entries;
    else {
      if (message.entry.kind === 'user') this.turn.unread?.shift();
      const underWay = entries.findLastIndex(({ kind, ok }) => kind === 'call' && ok === undefined);
      entries[message.replaces && underWay >= 0 ? underWay : entries.length] = message.entry;
    }
    this.#options.changed();
  }
}
