import { printScreen } from '../../src/core/print-screen.ts';
import { ControlIds } from '../../src/surfaces/android/see/control-ids.ts';
import { parseDeviceState } from '../../src/surfaces/android/see/device-state.ts';
import { parseDump } from '../../src/surfaces/android/see/parse-dump.ts';
import { makeSnapshot } from '../../src/surfaces/android/see/snapshot.ts';

export { readText } from '../../src/util/files.ts';

/** A saved dump as the agent would see it, with a first line as long as a device's. */
export function listDump(xml: string) {
  const dump = parseDump(xml);
  if (!dump) throw new Error('This file is not a whole uiautomator dump.');
  const report = `mCurrentFocus=Window{1 u0 ${dump.roots[0]?.package}/.MainActivity}\ndate=Mon 2026-06-15 09:30`;
  const { screen } = makeSnapshot(dump, parseDeviceState(report), new ControlIds());
  return { screen, printed: printScreen(screen) };
}
