import { useEffect, useState } from 'preact/hooks';
import type { Status } from '../../../src/server/panel/protocol.ts';
import { activePage, type Page } from '../pages.ts';
import { askStatus } from '../server.ts';
import { load, type Pairing, type Request, type Stored } from '../stored.ts';

const RETRY_MS = 1500;
const CHECK_MS = 10_000;

/** It wakes the service worker if that is asleep. */
export const askWorker = (request: Request): Promise<unknown> => chrome.runtime.sendMessage(request);

export const ownWindow = async (): Promise<number> => (await chrome.windows.getCurrent()).id ?? -1;

/** What `read` gives, now and after each of the events. */
function useFresh<Value>(read: () => Promise<Value>, events: chrome.events.Event<() => void>[]): Value | undefined {
  const [value, setValue] = useState<Value>();
  useEffect(() => {
    const refresh = () => void read().then(setValue);
    refresh();
    for (const event of events) event.addListener(refresh);
    return () => {
      for (const event of events) event.removeListener(refresh);
    };
  }, []);
  return value;
}

export const useStored = (): Stored | undefined => useFresh(load, [chrome.storage.onChanged]);

export const useActivePage = (): Page | undefined =>
  useFresh(async () => activePage(await ownWindow()), [chrome.tabs.onActivated, chrome.tabs.onUpdated]);

/** Asks again and again, so that a server that comes back is noticed, and at once when `cue` changes. */
export function useServer(pairing: Pairing, cue: unknown): { status?: Status; fault?: Error } {
  const [known, setKnown] = useState<{ status?: Status; fault?: Error }>({});
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let isOver = false;
    async function check(): Promise<void> {
      const news = await askStatus(pairing).then(
        (status) => ({ status, fault: undefined }),
        (fault: Error) => ({ fault }),
      );
      if (isOver) return;
      setKnown((before) => ({ ...before, ...news }));
      timer = setTimeout(check, news.fault ? RETRY_MS : CHECK_MS);
    }
    void check();
    return () => {
      isOver = true;
      clearTimeout(timer);
    };
  }, [pairing.port, pairing.key, cue]);
  return known;
}

/** If Chrome ends the worker during a task, this wakes another, which says so and lets go of the tabs. */
export function useWorkerWatch(isRunning: boolean): void {
  useEffect(() => {
    if (!isRunning) return;
    let port: chrome.runtime.Port;
    const connect = (): void => {
      port = chrome.runtime.connect();
      port.onDisconnect.addListener(() => {
        void chrome.runtime.lastError;
        timer = setTimeout(connect, 200);
      });
    };
    let timer: ReturnType<typeof setTimeout> | undefined;
    connect();
    return () => {
      clearTimeout(timer);
      port.disconnect();
    };
  }, [isRunning]);
}
