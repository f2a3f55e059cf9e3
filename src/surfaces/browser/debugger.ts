import type { Debugger } from '../../core/debugger.ts';
import type { BrowserState } from './browser-state.ts';
import { requireAllowed } from './observe.ts';
import { PageLog } from './page-log.ts';

const PRINT_MS = 60_000;

export function browserDebugger(state: BrowserState, turn: <T>(operation: () => Promise<T>) => Promise<T>): Debugger {
  const { tabs, downloads } = state;
  const log = new PageLog();
  const openTabs = () => tabs.entries.flatMap(({ tab }) => tab ?? []);

  async function resize(width: number, height: number): Promise<void> {
    const current = await tabs.ensure();
    // A tab that opens later gets the size too.
    if (state.viewport) Object.assign(state.viewport, { width, height });
    const metrics = { width, height, deviceScaleFactor: state.viewport ? 1 : 0, mobile: false };
    const resized = state.viewport ? openTabs().filter((tab) => tab.isLive) : [current];
    await Promise.all(
      resized.map((tab) => tab.answer(tab.session.send('Emulation.setDeviceMetricsOverride', metrics))),
    );
    // The page hears of its new size in the next frame.
    const expression = 'new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))';
    await current.answer(current.session.send('Runtime.evaluate', { expression, awaitPromise: true }));
  }

  async function savePdf(name: string): Promise<string> {
    const tab = await tabs.ensure();
    requireAllowed(state, tab);
    const { data } = await tab.answer(tab.session.send('Page.printToPDF', { printBackground: true }), PRINT_MS);
    return downloads.keep(name.replace(/(\.pdf)?$/i, '.pdf'), Buffer.from(data, 'base64'));
  }

  return {
    start() {
      if (state.log) return;
      state.log = log;
      // The browser takes commands in order, so nothing that follows is missed for not waiting.
      for (const { session, documents } of openTabs()) {
        for (const one of new Set([session, ...[...documents.values()].map((document) => document.session)])) {
          void log.watch(one);
        }
      }
    },
    console: log.console,
    requests: log.requests,
    bodies: (request) => log.bodies(request),
    resize: (width, height) => turn(() => resize(width, height)),
    savePdf: (name) => turn(() => savePdf(name)),
  };
}
