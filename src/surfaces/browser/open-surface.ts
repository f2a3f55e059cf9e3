import { ActionError, ErrandError, errorText } from '../../core/errors.ts';
import type { IdCounter, Surface } from '../../core/surface.ts';
import { within } from '../../util/deadline.ts';
import { browserActions } from './browser-actions.ts';
import { capture } from './capture.ts';
import { type Browser, ignore, ProtocolError } from './cdp/connection.ts';
import { contextState } from './context-state.ts';
import { DialogOpened, fault } from './faults.ts';
import { ASK } from './hooks/channel.ts';
import { parseProxy } from './network-rules.ts';
import { observe } from './observe.ts';
import { about, aimAt } from './pointer.ts';
import { readTable } from './read-table.ts';
import type { BrowserSettings } from './settings.ts';
import { readSignIn, restoreSignIn } from './sign-in.ts';
import { surveyPage } from './survey.ts';
import { visit } from './visit.ts';
import { Workspace } from './workspace.ts';

/** Every wait has a deadline of its own; this one catches a whole browser that has stopped answering. */
const LAST_RESORT_MS = 150_000;
const CLOSE_MS = 5000;

const hung = (): ErrandError => new ErrandError('surface', 'The browser has stopped answering. Try again.');

/** Runs the surface's operations one at a time, and cuts one short when its signal aborts. */
function inTurn(workspace: Workspace): <T>(operation: () => Promise<T>, signal?: AbortSignal) => Promise<T> {
  let queue: Promise<unknown> = Promise.resolve();
  return <T>(operation: () => Promise<T>, signal?: AbortSignal) => {
    const abort = (): void => {
      const tab = workspace.tabs.current;
      if (tab?.loading.isNavigating) tab.stopLoading();
      tab?.interrupt(signal?.reason);
    };
    const result = queue.then(async () => {
      signal?.throwIfAborted();
      signal?.addEventListener('abort', abort);
      try {
        return await new Promise<T>((resolve, reject) => {
          const callOff = workspace.rules.sends.holds.deadline(LAST_RESORT_MS, () => reject(hung()));
          operation().then(resolve, reject).finally(callOff);
        });
      } catch (error) {
        if (error instanceof DialogOpened) throw fault('dialog-open');
        throw error instanceof ProtocolError ? fault('unreadable', { reason: error.message.split('\n')[0] }) : error;
      } finally {
        signal?.removeEventListener('abort', abort);
      }
    });
    queue = result.catch(ignore);
    return result;
  };
}

async function evaluate({ tabs }: Workspace, code: string): Promise<unknown> {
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

function textOf(workspace: Workspace, id: number): Promise<string> {
  const target = workspace.target(id);
  return about(target, target.document.call('exactText', target.key));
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
  const context = browser.isBorrowed ? undefined : await root.send('Target.createBrowserContext', { proxyServer });
  const workspace = new Workspace(browser, context?.browserContextId, settings, home, ids);
  const { tabs, downloads, evidence, rules } = workspace;
  const turn = inTurn(workspace);
  let lastPicture: Uint8Array | undefined;

  async function screenshot(): Promise<Uint8Array> {
    const tab = await tabs.ensure();
    // A page that a dialog has stopped draws nothing new.
    if (tab.dialog && lastPicture) return lastPicture;
    lastPicture = await capture(workspace, tab);
    return lastPicture;
  }

  async function close(): Promise<void> {
    downloads.close();
    const released = rules
      .stopUndecided()
      .then(() => tabs.release())
      .then(() => context && root.send('Target.disposeBrowserContext', context));
    await within(released, CLOSE_MS, hung).catch(ignore);
  }

  try {
    await within(Promise.all([downloads.start(), tabs.start()]), LAST_RESORT_MS, hung);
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
    actions: browserActions(() => workspace).map((action) => ({
      ...action,
      run: (args, given) =>
        turn(() => rules.sends.during(args.text, given.signal, () => action.run(args, given)), given.signal),
    })),
    observe: (signal) => turn(() => observe(workspace, signal), signal),
    screenshot: () => turn(screenshot),
    visit: (address, signal) => turn(() => visit(workspace, address, signal), signal),
    evaluate: (expression) => turn(() => evaluate(workspace, expression)),
    table: (which, signal) => turn(() => readTable(workspace, which), signal),
    survey: (signal) => turn(() => surveyPage(workspace, signal), signal),
    reveal: (id, signal) => turn(async () => void (await aimAt(workspace.target(id), false)), signal),
    textOf: (id, signal) => turn(() => textOf(workspace, id), signal),
    watchSends: (watcher) => rules.watchSends(watcher),
    // An extension comes to a new tab too late to hold its first request.
    missesSendsOf: ({ submits, opensTab }) =>
      Boolean(submits && (tabs.current?.loading.sockets.size || (opensTab && workspace.isRelayed))),
    filterRequests: (filter) => rules.addFilter(filter),
    takeEvidence: () => evidence.take(),
    skipIds: (last) => workspace.skipIds(last),
    ...(context && contextState(tabs, root, context)),
    downloads: () => [...downloads.saved],
    close,
  };
}
