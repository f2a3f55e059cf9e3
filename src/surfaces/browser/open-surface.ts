import pLimit from 'p-limit';
import pTimeout from 'p-timeout';
import { ActionError, ErrandError, errorText } from '../../core/errors.ts';
import type { IdCounter, Surface } from '../../core/surface.ts';
import { textOf } from './actions/inspect.ts';
import { browserActions } from './browser-actions.ts';
import { BrowserState } from './browser-state.ts';
import { capture } from './capture.ts';
import { type Browser, ignore, ProtocolError } from './cdp/connection.ts';
import { contextState } from './context-state.ts';
import { browserDebugger } from './debugger.ts';
import { DialogOpened, unreadable } from './faults.ts';
import { ASK } from './hooks/channel.ts';
import { stoppedBy } from './native-dialog.ts';
import { parseProxy } from './network-rules.ts';
import { observe } from './observe.ts';
import { perform } from './perform.ts';
import { aimAt } from './pointer.ts';
import { readTable } from './read-table.ts';
import { seek } from './seek.ts';
import type { BrowserSettings } from './settings.ts';
import { readSignIn, restoreSignIn } from './sign-in.ts';
import { surveyPage } from './survey.ts';
import { visit } from './visit.ts';
import { readAllTables, readWholePage } from './whole-page.ts';

/** Every wait has a deadline of its own; this one catches a whole browser that has stopped answering. */
const LAST_RESORT_MS = 150_000;
const CLOSE_MS = 5000;

const hung = (): ErrandError => new ErrandError('surface', 'The browser has stopped answering. Try again.');

/** Runs the surface's operations one at a time, and cuts one short when its signal aborts. */
function inTurn(state: BrowserState): <T>(operation: () => Promise<T>, signal?: AbortSignal) => Promise<T> {
  const queue = pLimit(1);
  return <T>(operation: () => Promise<T>, signal?: AbortSignal) => {
    const abort = (): void => {
      const tab = state.tabs.current;
      if (tab?.loading.isNavigating) tab.stopLoading();
      tab?.interrupt(signal?.reason);
    };
    return queue(async () => {
      signal?.throwIfAborted();
      signal?.addEventListener('abort', abort);
      try {
        return await new Promise<T>((resolve, reject) => {
          const cancel = state.rules.sends.holds.deadline(LAST_RESORT_MS, () => reject(hung()));
          operation().then(resolve, reject).finally(cancel);
        });
      } catch (error) {
        if (error instanceof DialogOpened) throw stoppedBy(state.tabs.current?.dialog);
        throw error instanceof ProtocolError ? unreadable(error) : error;
      } finally {
        signal?.removeEventListener('abort', abort);
      }
    });
  };
}

async function evaluate({ tabs }: BrowserState, code: string): Promise<unknown> {
  // What the user's own code sends is no call's doing.
  const expression = `void dispatchEvent(new CustomEvent('${ASK}', { detail: 'own-code' }));${code}`;
  const tab = await tabs.ensure();
  const reply = tab.session.send('Runtime.evaluate', { expression, returnByValue: true, awaitPromise: true });
  const { result, exceptionDetails } = await tab.answer(reply).catch((error) => {
    if (error instanceof ErrandError) throw error;
    const reason =
      error instanceof DialogOpened
        ? 'a dialog is open'
        : error instanceof ActionError
          ? 'the page does not answer'
          : errorText(error);
    throw new ErrandError('input', `The expression could not be evaluated: ${reason}.`, { cause: error });
  });
  if (!exceptionDetails) return result.value;
  const reason = exceptionDetails.exception?.description?.split('\n')[0] ?? exceptionDetails.text;
  throw new ErrandError('input', `The expression failed in the page: ${reason}`);
}

async function focus(state: BrowserState, id: number, signal: AbortSignal): Promise<void> {
  const { document, key } = state.target(id);
  const move = () => perform(state, signal, async () => void (await document.call('focus', key)));
  await state.rules.sends.during(undefined, signal, move);
}

/** A surface on a context of its own, or in the user's own browser on their profile. */
export async function openSurface(
  browser: Browser,
  settings: BrowserSettings,
  home: string,
  ids?: IdCounter,
): Promise<Surface> {
  const { root } = browser.connection;
  const signIn = settings.as === undefined ? undefined : readSignIn(home, settings.as);
  const proxyServer = parseProxy(settings.proxy)?.server;
  const context = browser.isAttached ? undefined : await root.send('Target.createBrowserContext', { proxyServer });
  const state = new BrowserState(browser, context?.browserContextId, settings, home, ids);
  const { tabs, downloads, evidence, rules } = state;
  const turn = inTurn(state);
  let lastPicture: Uint8Array | undefined;

  async function screenshot(): Promise<Uint8Array> {
    const tab = await tabs.ensure();
    // A page that a dialog has stopped draws nothing new.
    if (tab.dialog && lastPicture) return lastPicture;
    lastPicture = await capture(state, tab);
    return lastPicture;
  }

  async function close(): Promise<void> {
    downloads.close();
    const released = rules
      .stopUndecided()
      .then(() => tabs.release())
      .then(() => context && root.send('Target.disposeBrowserContext', context));
    await pTimeout(released, { milliseconds: CLOSE_MS }).catch(ignore);
  }

  try {
    await pTimeout(Promise.all([downloads.start(), tabs.start()]), { milliseconds: LAST_RESORT_MS, message: hung() });
    if (signIn) await restoreSignIn(signIn, await tabs.ensure());
  } catch (error) {
    await close();
    if (error instanceof ErrandError) throw error;
    throw new ErrandError('surface', `The browser could not open a page (${errorText(error)}). Try again.`, {
      cause: error,
    });
  }
  return {
    name: 'browser',
    seesRequests: true,
    actions: browserActions(() => state).map((action) => ({
      ...action,
      run: (args, given) =>
        turn(
          async () =>
            rules.sends.withFailures(await rules.sends.during(args.text, given.signal, () => action.run(args, given))),
          given.signal,
        ),
    })),
    observe: (signal) => turn(() => observe(state, signal), signal),
    screenshot: () => turn(screenshot),
    visit: (address, signal) => turn(() => visit(state, address, signal), signal),
    evaluate: (expression) => turn(() => evaluate(state, expression)),
    table: (which, signal) => turn(() => readTable(state, which), signal),
    survey: (signal) => turn(() => surveyPage(state, signal), signal),
    wholePage: (signal) => turn(() => readWholePage(state, signal), signal),
    tables: (signal) => turn(() => readAllTables(state, signal), signal),
    seek: (sought, signal) => turn(() => seek(state, sought, signal), signal),
    reveal: (id, signal) => turn(async () => void (await aimAt(state.target(id), false)), signal),
    focus: (id, signal) => turn(() => focus(state, id, signal), signal),
    textOf: (id, signal) => turn(() => textOf(state.target(id)), signal),
    async demonstrate(onChange) {
      const recorder = new (await import('./record/recorder.ts')).Recorder(state, onChange);
      await recorder.install();
      return recorder;
    },
    watchSends: (watcher) => rules.watchSends(watcher),
    // An extension comes to a new tab too late to hold its first request.
    missesSendsOf: ({ submits, opensTab }) =>
      Boolean(submits && (tabs.current?.loading.sockets.size || (opensTab && state.isRelayed))),
    filterRequests: (filter) => rules.addFilter(filter),
    takeCopied: () => turn(() => state.clipboard.take()),
    takeEvidence: () => evidence.take(),
    skipIds: (last) => state.skipIds(last),
    nextId: () => state.nextId(),
    ...(context && contextState(tabs, root, context, signIn)),
    debugger: browserDebugger(state, turn),
    downloads: () => [...downloads.saved],
    close,
  };
}
