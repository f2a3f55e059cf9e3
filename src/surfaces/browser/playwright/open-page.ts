import pTimeout from 'p-timeout';
import { ErrandError, errorText } from '../../../core/errors.ts';
import type { PlaywrightPage } from '../../../core/playwright-page.ts';
import type { Surface } from '../../../core/surface.ts';
import { ignore } from '../cdp/connection.ts';
import { openSurface } from '../open-surface.ts';
import type { BrowserSettings } from '../settings.ts';
import { PageRelay } from './page-relay.ts';

const ATTACH_MS = 30_000;
const DETACH_MS = 5000;

/** A surface on a page of the caller's Playwright code. Closing it leaves the page open. */
export async function openPage(page: PlaywrightPage, settings: BrowserSettings, home: string): Promise<Surface> {
  if (typeof page.context !== 'function') throw new ErrandError('input', 'The option "page" takes a Playwright Page.');
  const clash = (['as', 'cdp', 'proxy'] as const).find((key) => settings[key] !== undefined);
  if (clash)
    throw new ErrandError('input', `"${clash}" cannot be used with "page": its browser keeps its own settings.`);
  const relay = new PageRelay(page);
  const detach = () => pTimeout(relay.close(), { milliseconds: DETACH_MS }).catch(ignore);
  try {
    const front = await pTimeout(relay.start(), { milliseconds: ATTACH_MS });
    const browser = {
      connection: relay.connection,
      isAttached: true,
      relay: { front, isPlaywright: true },
      scratch: '',
      close: detach,
    };
    const surface = await openSurface(browser, settings, home);
    const acting = async <Result>(work: () => Promise<Result>): Promise<Result> => {
      relay.isActing = true;
      return work().finally(() => {
        relay.isActing = false;
      });
    };
    return {
      ...surface,
      actions: surface.actions.map((action) => ({ ...action, run: (...given) => acting(() => action.run(...given)) })),
      close: () => surface.close().then(detach),
    };
  } catch (error) {
    await detach();
    if (error instanceof ErrandError) throw error;
    const reason = errorText(error).split('\n')[0];
    throw new ErrandError(
      'input',
      `Cannot work in this page (${reason}). It must be open, in Chromium, Chrome or Edge.`,
    );
  }
}
