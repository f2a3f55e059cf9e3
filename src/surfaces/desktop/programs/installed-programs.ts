import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { readText } from '../../../util/files.ts';
import { parseDesktopEntry } from './desktop-entry.ts';
import { packagedApps } from './packaged-apps.ts';
import { type Program, simplify } from './program.ts';

/** A folder or an entry that cannot be read holds no program. */
function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const filesIn = (folder: string, ending: string, recursive: boolean): string[] =>
  (attempt(() => readdirSync(folder, { recursive, encoding: 'utf8' })) ?? [])
    .filter((file) => file.endsWith(ending))
    .sort();

/** Calc and Writer are both started by `libreoffice`, so that name tells the windows of neither. */
const apart = (programs: Program[]): Program[] =>
  programs.map((program) => {
    const { command, windowClass, names } = program;
    const suite = simplify(basename(command[0]));
    const isShared = programs.some(
      (other) => other.command[0] === command[0] && other.windowClass && other.windowClass !== windowClass,
    );
    if (!windowClass || simplify(windowClass) === suite || !isShared || !names.includes(suite)) return program;
    return { ...program, suite, names: names.filter((name) => name !== suite) };
  });

function desktopEntries(): Program[] {
  const { XDG_DATA_HOME: own, XDG_DATA_DIRS: shared } = process.env;
  const folders = [own || join(homedir(), '.local/share'), ...(shared || '/usr/local/share:/usr/share').split(':')];
  // The first file of a name wins, also when it hides the program.
  const entries = new Map<string, Program | undefined>();
  for (const folder of folders.filter(Boolean).map((data) => join(data, 'applications'))) {
    for (const file of filesIn(folder, '.desktop', true)) {
      const id = file.replaceAll('/', '-');
      if (!entries.has(id))
        entries.set(
          id,
          attempt(() => parseDesktopEntry(id, readText(join(folder, file)))),
        );
    }
  }
  return apart([...entries.values()].filter((program) => program !== undefined));
}

function openedBy(opener: [string, ...string[]], folders: string[], ending: string, recursive: boolean): Program[] {
  return folders.flatMap((folder) =>
    filesIn(folder, ending, recursive).map((file): Program => {
      const name = basename(file, ending);
      return { name, names: [simplify(name)], kinds: [], command: [...opener, join(folder, file)] };
    }),
  );
}

/** What the system's own menu of programs offers. */
export function installedPrograms(): Program[] {
  if (process.platform === 'darwin') {
    const folders = ['/Applications', '/System/Applications', join(homedir(), 'Applications')];
    return openedBy(
      ['open', '-a'],
      folders.flatMap((folder) => [folder, join(folder, 'Utilities')]),
      '.app',
      false,
    );
  }
  if (process.platform !== 'win32') return desktopEntries();
  const folders = [process.env.APPDATA, process.env.ProgramData].filter((folder) => folder !== undefined);
  const menus = folders.map((folder) => join(folder, 'Microsoft/Windows/Start Menu/Programs'));
  return [...openedBy(['explorer.exe'], menus, '.lnk', true), ...(attempt(packagedApps) ?? [])];
}
