import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { ErrandError } from '../../core/errors.ts';
import { Resources } from '../../runtime/resources.ts';
import { countUpTo } from '../arguments.ts';
import { addSettingFlags, settingsFromFlags } from '../setting-flags.ts';
import { report } from '../shell/act.ts';
import { digestOfSettings } from '../shell/answer-request.ts';
import { callHost, NotOpen } from '../shell/call-host.ts';
import { nameOption } from '../shell/name-option.ts';
import { DEFAULT_NAME } from '../shell/protocol.ts';
import { startHost } from '../shell/start-host.ts';
import { Terminal } from '../terminal.ts';

const IDLE_SECONDS = 1800;
/** Another command may be opening or closing a workspace of the same name. */
const OTHER_HOST_MS = 60_000;

async function open(address: string | undefined, flags: { name?: string; idleTimeout: number }, command: Command) {
  const { name = DEFAULT_NAME, idleTimeout: idleSeconds } = flags;
  if (address !== undefined) command.setOptionValue('url', address);
  const options = settingsFromFlags(command);
  const terminal = new Terminal(false);
  const { settings } = new Resources({ reporter: terminal }).configure(options);
  const hasFlags = Object.entries(options).some(([key, value]) => key !== 'url' && value !== undefined);
  const again = { url: options.url, settings: hasFlags ? digestOfSettings(settings) : undefined };
  for (const began = Date.now(); Date.now() - began < OTHER_HOST_MS; await sleep(500)) {
    try {
      return report(await callHost(name, { command: 'open', ...again }));
    } catch (error) {
      if (!(error instanceof NotOpen)) throw error;
    }
    const state = await startHost({ name, options, idleSeconds }, (text) => terminal.notice(text));
    if (state === 'ready') return report(await callHost(name, { command: 'open' }));
  }
  throw new ErrandError(
    'surface',
    `Another process holds the workspace "${name}", and does not answer. Give another --name.`,
  );
}

export function define(command: Command): void {
  command
    .argument('[url]', 'the address to go to')
    .addOption(nameOption())
    .option('--idle-timeout <SECONDS>', 'close it after this long with no command', countUpTo(604_800), IDLE_SECONDS);
  addSettingFlags(command).action(open);
}
