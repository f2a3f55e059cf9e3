import { ErrandError } from '../../core/errors.ts';
import type { Reporter } from '../../core/reporter.ts';
import { IdCounter, type Sought, type Surface, type SurfaceProvider, type Table } from '../../core/surface.ts';
import { wholeTextOf } from './act/read-and-find.ts';
import { Desktop } from './desktop.ts';
import { desktopActions } from './desktop-actions.ts';
import { fault } from './faults.ts';
import { openBackend } from './open-backend.ts';
import { Programs } from './programs/programs.ts';
import { takeScreenshot } from './see/take-screenshot.ts';
import type { DesktopSettings } from './settings.ts';
import { sheetOf } from './sheet/move-to-cell.ts';
import { sheetTable } from './sheet/read-sheet.ts';
import { parseAddress } from './sheet/sheet.ts';

/** Any cell of a sheet can be named by its address. The screen calls itself virtual so as to be asked for that name. */
async function seekCell(desktop: Desktop, { text }: Sought) {
  const place = parseAddress(text);
  if (place) desktop.nameCell(place);
  return { ...(place ? await desktop.look() : desktop.snapshot).screen, virtual: true };
}

async function tableOf(desktop: Desktop, goesOn: boolean): Promise<Table | undefined> {
  const { screen } = await desktop.look();
  const found = sheetOf(desktop);
  return found && sheetTable(desktop, found.sheet, `${screen.title}: ${found.area.widget.name}`, goesOn);
}

/** The desktop has one pointer and one keyboard, so it serves one surface at a time. */
export function desktopProvider(
  settings: DesktopSettings & { allowPath: string[] },
  host: { home: string; cache: string; reporter: Reporter },
): SurfaceProvider {
  let inUse: Promise<Surface> | undefined;

  async function open(ids: IdCounter): Promise<Surface> {
    const programs = new Programs(settings.allowApp, settings.allowPath);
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
      get seek(): Surface['seek'] {
        return sheetOf(desktop) && ((sought, signal) => desktop.explained(() => seekCell(desktop, sought), signal));
      },
      async table(_, signal) {
        const table = await desktop.explained(() => tableOf(desktop, true), signal);
        if (!table) throw fault('not-a-sheet');
        return table;
      },
      async tables(signal) {
        const table = await desktop.explained(() => tableOf(desktop, false), signal);
        return table && [table];
      },
      offerToPaste: (text) => desktop.carried.take(text),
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
