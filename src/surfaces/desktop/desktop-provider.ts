import { ErrandError } from '../../core/errors.ts';
import type { Reporter } from '../../core/reporter.ts';
import { IdCounter, type Surface, type SurfaceProvider } from '../../core/surface.ts';
import { wholeTextOf } from './act/read-and-find.ts';
import { Desktop } from './desktop.ts';
import { desktopActions } from './desktop-actions.ts';
import { openBackend } from './open-backend.ts';
import { Programs } from './programs/programs.ts';
import { takeScreenshot } from './see/take-screenshot.ts';
import type { DesktopSettings } from './settings.ts';

/** The desktop has one pointer and one keyboard, so it serves one surface at a time. */
export function desktopProvider(
  settings: DesktopSettings,
  host: { home: string; cache: string; reporter: Reporter },
): SurfaceProvider {
  let inUse: Promise<Surface> | undefined;

  async function open(ids: IdCounter): Promise<Surface> {
    const programs = new Programs(settings.allowApp);
    for (const text of programs.warnings) host.reporter.notice(text);
    const desktop = new Desktop(await openBackend(settings), programs, ids);
    let closing: Promise<void> | undefined;
    return {
      name: 'desktop',
      kind: 'Window',
      actions: desktopActions(() => desktop),
      observe: () => desktop.observe(),
      screenshot: () => desktop.explained(() => takeScreenshot(desktop)),
      textOf: (id) => desktop.explained(() => wholeTextOf(desktop, id)),
      skipIds: (last) => ids.skip(last),
      nextId: () => ids.next(),
      close() {
        closing ??= desktop.backend.close().finally(release);
        return closing;
      },
    };
  }

  function release(): void {
    inUse = undefined;
  }

  return {
    async open(ids = new IdCounter()) {
      if (inUse) {
        throw new ErrandError(
          'input',
          'The desktop is in use by another run. It takes one run at a time: wait for that one to end.',
        );
      }
      inUse = open(ids);
      inUse.catch(release);
      return inUse;
    },
    async close() {
      await (await inUse?.catch(() => undefined))?.close();
    },
  };
}
