import { ErrandError } from '../../core/errors.ts';
import type { Reporter } from '../../core/reporter.ts';
import type { SurfaceProvider } from '../../core/surface.ts';
import { type Browser, ignore } from './cdp/connection.ts';
import { launch } from './cdp/launch.ts';
import { findBrowser, noBrowserAdvice } from './find-browser.ts';
import type { BrowserSettings } from './settings.ts';

interface BrowserHost {
  home: string;
  cache: string;
  reporter: Reporter;
}

export async function startBrowser(settings: BrowserSettings, cache: string): Promise<Browser> {
  if (settings.cdp) {
    const clash = settings.as ? '--as' : settings.proxy ? '--proxy' : settings.certificate.length && '--certificate';
    if (clash)
      throw new ErrandError('input', `${clash} cannot be used with --cdp: that browser keeps its own settings.`);
    return (await import('./cdp/attach.ts')).attach(settings.cdp);
  }
  const program = findBrowser(settings, cache);
  if (!program) throw new ErrandError('setup', noBrowserAdvice(settings));
  return launch(program, settings);
}

/** One browser process, started when first needed, with a context of its own for each surface. */
export function browserProvider(settings: BrowserSettings, host: BrowserHost): SurfaceProvider {
  let starting: Promise<Browser> | undefined;

  async function running(): Promise<Browser> {
    starting ??= startBrowser(settings, host.cache);
    const attempt = starting;
    const forget = (): void => {
      if (starting === attempt) starting = undefined;
    };
    const browser = await attempt.catch((error) => {
      forget();
      throw error;
    });
    if (!browser.connection.lost) return browser;
    forget();
    await browser.close();
    return running();
  }

  return {
    async open(ids) {
      // The browser starts while the rest of our code loads.
      const [browser, { openSurface }] = await Promise.all([running(), import('./open-surface.ts')]);
      return openSurface(browser, settings, host.home, ids);
    },
    warmUp() {
      if (!settings.headed && !settings.cdp) running().catch(ignore);
    },
    async close() {
      const attempt = starting;
      starting = undefined;
      await (await attempt?.catch(ignore))?.close();
    },
  };
}
