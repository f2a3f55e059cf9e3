import { ErrandError } from '../../core/errors.ts';
import type { Reporter } from '../../core/reporter.ts';
import type { IdCounter, Surface, SurfaceProvider } from '../../core/surface.ts';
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

/** Chromium keeps some memory for every context that it has had, so a process serves only this many. */
const CONTEXTS_PER_PROCESS = 200;

interface Process {
  starting: Promise<Browser>;
  served: number;
  open: number;
}

/** A browser process, started when first needed, with a context of its own for each surface. */
export function browserProvider(settings: BrowserSettings, host: BrowserHost): SurfaceProvider {
  const processes = new Set<Process>();
  let current: Process | undefined;

  function newest(): Process {
    if (current) return current;
    const started = { starting: startBrowser(settings, host.cache), served: 0, open: 0 };
    started.starting.catch(() => end(started));
    processes.add(started);
    current = started;
    return started;
  }

  async function end(one: Process): Promise<void> {
    if (current === one) current = undefined;
    await (await one.starting.catch(ignore))?.close();
    processes.delete(one);
  }

  async function open(ids?: IdCounter): Promise<Surface> {
    const one = newest();
    one.open++;
    if (++one.served >= CONTEXTS_PER_PROCESS && !settings.cdp) current = undefined;
    let released: Promise<void> | undefined;
    const release = (): Promise<void> =>
      (released ??= --one.open === 0 && one !== current ? end(one) : Promise.resolve());
    try {
      // The browser starts while the rest of our code loads.
      const [browser, { openSurface }] = await Promise.all([one.starting, import('./open-surface.ts')]);
      if (!browser.connection.lost) {
        const surface = await openSurface(browser, settings, host.home, ids);
        return { ...surface, close: () => surface.close().finally(release) };
      }
    } catch (error) {
      await release();
      throw error;
    }
    await end(one);
    return open(ids);
  }

  return {
    open,
    warmUp() {
      if (!settings.headed && !settings.cdp) newest();
    },
    close: async () => void (await Promise.all([...processes].map(end))),
  };
}
