import { basename } from 'node:path';
import { nearest } from '../../../util/nearest.ts';
import { isFile, isFolder } from '../../../util/paths.ts';
import { allowedPath } from '../../common/allowed-path.ts';
import type { DesktopWindow } from '../backend.ts';
import type { Desktop } from '../desktop.ts';
import { fault } from '../faults.ts';
import { openerOf } from '../programs/file-opener.ts';
import { launch } from '../programs/launch.ts';
import { owns } from '../programs/program.ts';
import { titleOf } from '../see/other-windows.ts';

const START_SECONDS = 30;
const HANDOVER_MS = 8000;

async function show(desktop: Desktop, window: DesktopWindow): Promise<undefined> {
  if (!window.active) await desktop.raise(window);
  await desktop.settle();
}

export async function switchWindow(desktop: Desktop, title: string): Promise<undefined> {
  const windows = await desktop.windows();
  const wanted = title.toLowerCase().replace(/…$/, '');
  const tests: ((window: DesktopWindow) => boolean)[] = [
    (window) => titleOf(window) === title || window.title.toLowerCase() === wanted,
    (window) => window.title.toLowerCase().includes(wanted),
    (window) => window.program.includes(wanted),
  ];
  const found = tests.map((test) => windows.filter(test)).find((matches) => matches.length > 0) ?? [];
  const others = found.filter(({ key }) => key !== desktop.snapshot.window?.key);
  const titles = [...new Set((found.length > 0 ? others : windows).map(titleOf))];
  if (found.length > 0 && titles.length > 1) throw fault('several-windows', { title, titles });
  // Of windows with one title, the hindmost: calling again then goes through them all.
  const window = others.at(-1) ?? found[0];
  if (!window) throw fault('no-such-window', { title, titles, match: nearest(title, titles) });
  return show(desktop, window);
}

/** Brings the program's window to the front, and starts the program first if it has none. */
export async function openApp(desktop: Desktop, name: string): Promise<undefined> {
  const before = await desktop.windows();
  const candidates = desktop.programs.called(name);
  const running = before.find((window) => candidates.some((program) => owns(program, window)));
  if (running) return show(desktop, running);

  const [program] = candidates;
  const started = launch(program);
  const window = await desktop.poll(START_SECONDS * 1000, async () => {
    const fresh = (await desktop.windows()).filter(({ key }) => !before.some((old) => old.key === key));
    const own = fresh.find((candidate) => owns(program, candidate) || candidate.pid === started.pid);
    if (!own && started.fault) throw fault('start-failed', { name: program.name, fault: started.fault });
    // A launcher may hand over to a program of another name.
    return own ?? (performance.now() - started.at > HANDOVER_MS && fresh[0]);
  });
  if (!window) throw fault('no-window-opened', { name: program.name, seconds: START_SECONDS });
  return show(desktop, window);
}

/** Opens a file or a folder under the allowed paths in the program that the system has for it. */
export async function openFile(desktop: Desktop, given: string): Promise<undefined> {
  const { allowPath: allowed } = desktop.programs;
  const path = allowedPath(given, allowed, (found) => isFile(found) || isFolder(found));
  // The same answer whether or not the file exists, so that nothing outside can be probed for.
  if (!path) throw fault('file-refused', { path: given, allowed });
  const program = await openerOf(path, desktop.programs);
  const before = await desktop.windows();
  const started = launch(program);
  const isTitled = ({ title }: DesktopWindow) => title.includes(basename(path));
  const window = await desktop.poll(START_SECONDS * 1000, async () => {
    const windows = await desktop.windows();
    const isLate = performance.now() - started.at > HANDOVER_MS;
    const fresh = windows.filter(({ key, title }) => !before.some((old) => old.key === key && old.title === title));
    // A program that has the file open already only raises that window.
    const raised = windows.find((one) => isTitled(one) && one.active && (isLate || started.hasEnded));
    const found = fresh.find((one) => isTitled(one) || one.dialog) ?? raised;
    if (!found && started.fault) throw fault('start-failed', { name: program.name, fault: started.fault });
    const isNew = (one: DesktopWindow) => !before.some(({ key }) => key === one.key);
    return found ?? (isLate && fresh.find((one) => isNew(one) && (program.names.length === 0 || owns(program, one))));
  });
  if (!window) throw fault('no-window-opened', { name: program.name, seconds: START_SECONDS });
  return show(desktop, window);
}
