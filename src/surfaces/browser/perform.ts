import type { Drift, Effect } from '../../core/action.ts';
import { ActionError } from '../../core/errors.ts';
import type { Message } from '../../core/message.ts';
import type { BrowserState } from './browser-state.ts';
import { ignore, ProtocolError } from './cdp/connection.ts';
import { UNBOUNDED_MS } from './downloads.ts';
import { DialogOpened, effect, fault } from './faults.ts';
import type { Settled } from './page/settle.ts';
import type { PageDocument } from './page-document.ts';
import { settleTab } from './settle.ts';
import type { Tab } from './tab.ts';
import { until } from './until.ts';

const POPUP_MS = 2000;
const DOWNLOAD_START_MS = 8000;

/** Brings a tab that the action opened to the front, and waits for its page. */
async function followPopup(
  state: BrowserState,
  opener: Tab,
  known: Set<string>,
  refused: number,
  signal?: AbortSignal,
): Promise<Settled | undefined> {
  const { tabs, notices, downloads, rules } = state;
  const newest = () => tabs.entries.findLast(({ id, isOurs }) => isOurs && !known.has(id));
  const address = opener.loading.popup;
  if (address !== undefined && opener.isLive) await until(newest, POPUP_MS, signal);
  const entry = newest();
  if (!entry || entry === tabs.currentEntry || opener.dialog) return undefined;
  const popup = await tabs.switchTo(entry);
  const hasFailed = (): boolean =>
    notices.some((item) => item instanceof ActionError) || downloads.running.size > 0 || rules.sends.refused > refused;
  const hasPage = (): boolean => popup.loading.url !== 'about:blank';
  if (address && address !== 'about:blank') {
    const start = downloads.begun;
    await popup.holds.until(() => hasPage() || !popup.isLive || hasFailed() || downloads.begun > start, 10_000, signal);
    if (!hasPage() && (hasFailed() || downloads.begun > start)) {
      await until(() => !downloads.running.size, UNBOUNDED_MS, signal);
      return void (await tabs.close(entry));
    }
  }
  return settleTab(popup, new Set(), [], signal);
}

/** What happened behind the screen. The first fault among it is thrown. */
function takeNotices({ notices }: BrowserState): Message[] {
  const failure = notices.find((item) => item instanceof ActionError);
  if (!failure) return notices.splice(0) as Message[];
  notices.splice(0, notices.length, ...notices.filter((item) => !(item instanceof ActionError)));
  throw failure;
}

/** Our own browser downloads a PDF at once; the user's shows it in a viewer, which we cannot read. */
async function saveViewedPdf(
  { tabs, downloads }: BrowserState,
  commits: number,
  from: Tab,
  signal?: AbortSignal,
): Promise<void> {
  const tab = tabs.current;
  if (tab?.loading.mimeType !== 'application/pdf' || (tab === from && tab.loading.commits === commits)) return;
  const { begun } = downloads;
  await (await tab.main()).call('downloadSelf');
  await until(() => downloads.begun > begun, DOWNLOAD_START_MS, signal);
}

async function awaitDownloads(
  state: BrowserState,
  begun: number,
  isAsked: boolean,
  signal?: AbortSignal,
): Promise<Message[]> {
  const { downloads, tabs, notices } = state;
  const expectsOne = (isAsked || tabs.current?.loading.wasAbandoned) && !notices.length;
  if (expectsOne) await until(() => downloads.begun > begun, DOWNLOAD_START_MS, signal);
  if (downloads.begun > begun) await until(() => !downloads.running.size, UNBOUNDED_MS + 2000, signal);
  return [...downloads.running.values()].map(({ name }) => effect('downloading', { name }));
}

async function driftIn(documents: PageDocument[]): Promise<Drift> {
  const all = await Promise.all(documents.map((document) => document.call('drift').catch(ignore)));
  return {
    left: all.flatMap((one) => one?.left ?? []),
    entered: all.flatMap((one) => one?.entered ?? []),
    hasScrolled: all.some((one) => one?.hasScrolled),
  };
}

/** Does `act` in the current tab, waits for all that it starts, and tells what the next screen cannot. */
export async function perform(
  state: BrowserState,
  signal: AbortSignal | undefined,
  act: (tab: Tab) => Promise<Effect | undefined>,
): Promise<Effect> {
  const { tabs, downloads } = state;
  const tab = await tabs.ensure();
  const { loading } = tab;
  const start = { commits: loading.commits, begun: downloads.begun, saved: downloads.saved.length };
  const { refused } = state.rules.sends;
  const knownTabs = new Set(tabs.entries.map(({ id }) => id));
  const before = new Set(tab.documents.values());
  const watched = [...before].filter((one) => one.frameId === tab.id || state.inView.includes(one));
  loading.beginAction();
  tab.fileChooser = undefined;
  if (tab.isLive && !loading.isNavigating) {
    const begun = watched.map((document) => document.call('begin').catch(ignore));
    await begun[watched.findIndex((document) => document.frameId === tab.id)];
  }

  let own: Effect | undefined;
  try {
    own = await act(tab);
  } catch (error) {
    const hasMovedOn = tab.state === 'closed' || loading.isNavigating || loading.commits > start.commits;
    if (!(error instanceof DialogOpened) && !(error instanceof ProtocolError && hasMovedOn)) {
      if (tab.isLive) for (const document of watched) document.call('end').catch(ignore);
      throw error;
    }
  }
  const settled = await settleTab(tab, before, watched, signal);
  if (settled.copied) state.clipboard.noteCopy();
  const inPopup = await followPopup(state, tab, knownTabs, refused, signal);
  await saveViewedPdf(state, start.commits, tab, signal);
  const unfinished = await awaitDownloads(state, start.begun, settled.downloads, signal);

  const current = await tabs.ensure();
  const navigated = current !== tab || loading.commits > start.commits;
  const { failure, status, url } = current.loading;
  if (current.state === 'crashed') throw fault('crashed');
  if (navigated && failure && !state.notices.length) throw fault('unreachable', { url, reason: failure });
  // An extension comes to a new tab too late to see it turn into a download.
  const isPopupGone = state.isRelayed && loading.popup && !navigated && !tab.dialog && downloads.begun === start.begun;
  if (isPopupGone) state.notices.push(effect('tab-vanished'));
  const says = [...(own?.says ?? []), ...takeNotices(state), ...unfinished];
  if (navigated && status >= 400) says.push(effect('http-status', { status }));
  if ((inPopup ?? settled).isBusy) says.push(effect('still-loading'));
  if (settled.refusal && !navigated) says.push(effect('form-refused', settled.refusal));
  if (settled.copied) says.push(effect('copied'));
  if (tab.fileChooser) says.push(effect('file-chooser'));
  const changed = own?.changed || settled.copied || downloads.saved.length > start.saved || unfinished.length > 0;
  const notices = [...new Set([tab, current])].flatMap(({ toasts }) => toasts.splice(0));
  return {
    says,
    notices,
    drift: () => driftIn(watched),
    ...(changed && { changed }),
    ...((navigated || own?.navigated) && { navigated: true }),
  };
}
