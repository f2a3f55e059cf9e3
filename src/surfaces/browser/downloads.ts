import { chmodSync, constants, copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, parse } from 'node:path';
import { type ActionError, errorCode, errorText, explainFileError } from '../../core/errors.ts';
import type { Message } from '../../core/message.ts';
import { type Browser, ignore } from './cdp/connection.ts';
import { makeScratch } from './cdp/scratch.ts';
import { effect, fault } from './faults.ts';

/** A download is given up when nothing arrives for this long, or when it has run this long with no end announced. */
const STALL_MS = 15_000;
export const UNBOUNDED_MS = 30_000;
const MAX_BYTES = 4 * 2 ** 30;

interface Download {
  name: string;
  startedAt: number;
  received: number;
  watchdog: NodeJS.Timeout;
}

/** Copies `source` into `folder` under `name`, or under `name (2)` and so on. It never overwrites. */
function saveAs(source: string, folder: string, name: string): string {
  const { name: stem, ext } = parse(name.replace(/[\\/:*?"<>|\p{Cc}]/gu, '_').replace(/^\.+/, '') || 'download');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // The copy takes its mode from the source, so others cannot read it even for a moment.
  chmodSync(source, 0o600);
  for (let copy = 1; ; copy++) {
    const path = join(folder, `${stem}${copy > 1 ? ` (${copy})` : ''}${ext}`);
    try {
      copyFileSync(source, path, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
      return path;
    } catch (error) {
      if (errorCode(error) !== 'EEXIST') throw error;
    }
  }
}

/** For each attached browser, the names of the downloads under way that no run has taken as its own. */
const unclaimed = new WeakMap<Browser, Map<string, string>>();

/** The user's own downloads come to our scratch folder too, for as long as we are connected. */
function keepUsersDownloads(browser: Browser, otherwise: string): void {
  const names = new Map<string, string>();
  unclaimed.set(browser, names);
  const { root } = browser.connection;
  root.on('Browser.downloadWillBegin', ({ guid, suggestedFilename }) => names.set(guid, suggestedFilename));
  root.on('Browser.downloadProgress', ({ guid, state }) => {
    const name = names.get(guid);
    if (name === undefined || state === 'inProgress') return;
    names.delete(guid);
    for (const folder of state === 'completed' ? [join(homedir(), 'Downloads'), otherwise] : []) {
      try {
        return void saveAs(join(browser.scratch, guid), folder, name);
      } catch {
        // The next folder may take it.
      }
    }
  });
}

interface DownloadOptions {
  folder: string;
  contextId: string | undefined;
  /** Whether a frame is one of this run's. */
  owns(frameId: string): boolean;
  report(outcome: Message | ActionError): void;
}

/** The downloads of one browser context. A file reaches the user's folder only once it is whole. */
export class Downloads {
  readonly saved: string[] = [];
  readonly running = new Map<string, Download>();
  /** How many have begun. */
  begun = 0;
  readonly #browser: Browser;
  readonly #options: DownloadOptions;
  readonly #stops: (() => void)[];

  constructor(browser: Browser, options: DownloadOptions) {
    this.#browser = browser;
    this.#options = options;
    const { root } = browser.connection;
    if (browser.isAttached && !browser.relay && !unclaimed.has(browser)) keepUsersDownloads(browser, options.folder);
    this.#stops = [
      root.on('Browser.downloadWillBegin', ({ guid, frameId, suggestedFilename: name }) => {
        if (!options.owns(frameId)) return;
        unclaimed.get(browser)?.delete(guid);
        this.begun++;
        // An extension can neither take the file nor cancel it, and may not hear how it ends.
        if (browser.relay) return options.report(effect('downloaded-by-browser', { name }));
        const watchdog = setTimeout(() => this.#cancel(guid), STALL_MS).unref();
        this.running.set(guid, { name, startedAt: performance.now(), received: 0, watchdog });
      }),
      root.on('Browser.downloadProgress', ({ guid, state, receivedBytes, totalBytes }) => {
        const download = this.running.get(guid);
        if (!download) return;
        if (state !== 'inProgress') return this.#finish(guid, download, state === 'completed');
        if (receivedBytes > download.received) download.watchdog.refresh();
        download.received = receivedBytes;
        const isEndless = !totalBytes && performance.now() - download.startedAt > UNBOUNDED_MS;
        if (isEndless || Math.max(receivedBytes, totalBytes) > MAX_BYTES) this.#cancel(guid);
      }),
    ];
  }

  start(): Promise<void> {
    return this.#browser.connection.root.send('Browser.setDownloadBehavior', {
      behavior: 'allowAndName',
      browserContextId: this.#options.contextId,
      downloadPath: this.#browser.scratch,
      eventsEnabled: true,
    });
  }

  /** Saves a file of our own making beside the downloads, and gives its path. */
  keep(name: string, content: Uint8Array): string {
    const scratch = makeScratch();
    try {
      writeFileSync(join(scratch, 'file'), content);
      const path = saveAs(join(scratch, 'file'), this.#options.folder, name);
      this.saved.push(path);
      return path;
    } catch (error) {
      throw fault('download-failed', { name, reason: errorText(explainFileError(error, this.#options.folder)) });
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }

  close(): void {
    for (const guid of this.running.keys()) this.#cancel(guid);
    for (const stop of this.#stops) stop();
  }

  #cancel(guid: string): void {
    const download = this.running.get(guid);
    if (!download) return;
    clearTimeout(download.watchdog);
    this.running.delete(guid);
    this.#options.report(fault('download-endless', { name: download.name }));
    const { root } = this.#browser.connection;
    root.send('Browser.cancelDownload', { guid, browserContextId: this.#options.contextId }).catch(ignore);
  }

  #finish(guid: string, { name, watchdog }: Download, isWhole: boolean): void {
    const { folder, report } = this.#options;
    const source = join(this.#browser.scratch, guid);
    clearTimeout(watchdog);
    this.running.delete(guid);
    if (!isWhole) {
      report(fault('download-failed', { name }));
      return;
    }
    try {
      const path = saveAs(source, folder, name);
      this.saved.push(path);
      report(effect('downloaded', { path }));
      rmSync(source, { force: true });
    } catch (error) {
      report(fault('download-failed', { name, reason: errorText(explainFileError(error, folder)) }));
    }
  }
}
