import { resolve } from 'node:path';
import type { Command } from 'commander';
import { ErrandError } from '../../core/errors.ts';
import { writeAtomically } from '../../util/files.ts';
import { countUpTo } from '../arguments.ts';
import { withContext } from '../context.ts';
import { print, printJson } from '../output.ts';
import { addSettingFlags, settingsFromFlags } from '../setting-flags.ts';
import { report } from '../shell/act.ts';
import { callHost, NotOpen, readAddress } from '../shell/call-host.ts';
import { nameOption } from '../shell/name-option.ts';
import { DEFAULT_NAME } from '../shell/protocol.ts';

interface Flags {
  name?: string;
  json?: boolean;
  screenshot?: string;
}

const observeOnce = ({ json, screenshot }: Flags, command: Command) =>
  withContext(command, async ({ errand, signal }) => {
    const workspace = await errand.open({ vision: screenshot === undefined ? 'off' : 'on' });
    const seen = await workspace.observe(signal).finally(() => workspace.close());
    const { screen, text, picture } = seen;
    if (picture && screenshot !== undefined) writeAtomically(resolve(screenshot), picture);
    // A screen that cannot be read may still have words in its pixels.
    const fault = (screen.nodes.length === 0 ? seen.unreadable : undefined) ?? seen.noPicture;
    if (fault) throw new ErrandError('surface', picture ? `${fault} Its picture is in ${screenshot}.` : fault);
    if (json) printJson(screen);
    else print(text);
  });

async function observe(id: number | undefined, flags: Flags, command: Command): Promise<void> {
  const { name = DEFAULT_NAME, json, screenshot } = flags;
  const isForOpen = id !== undefined || flags.name !== undefined;
  const hasOwnTarget = Object.values(settingsFromFlags(command)).some((value) => value !== undefined);
  if (isForOpen && hasOwnTarget)
    throw new ErrandError(
      'input',
      'An id or --name means what "errand open" has opened, which keeps its own settings.',
    );
  if (!isForOpen && (hasOwnTarget || !readAddress(name))) return observeOnce(flags, command);
  if (screenshot !== undefined)
    throw new ErrandError('input', 'For a picture of what is open, use "errand screenshot FILE".');
  await callHost(name, { command: 'observe', id, json }).then(report, (error) => {
    if (isForOpen || !(error instanceof NotOpen)) throw error;
    return observeOnce(flags, command);
  });
}

export function define(command: Command): void {
  addSettingFlags(command, 'url', 'surface', 'Browser', 'Android', 'Desktop')
    .argument('[id]', 'of what is open, print only the part around this control', countUpTo(1e9))
    .addOption(nameOption())
    .option('--json', 'print the screen as data')
    .option('--screenshot <FILE>', 'also save a PNG with a numbered box on each control')
    .action(observe);
}
