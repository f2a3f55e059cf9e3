import type { Command } from 'commander';
import { callHost, NotOpen } from '../shell/call-host.ts';
import { nameOption } from '../shell/name-option.ts';
import { DEFAULT_NAME } from '../shell/protocol.ts';

export function define(command: Command): void {
  command.addOption(nameOption()).action(({ name = DEFAULT_NAME }) =>
    callHost(name, { command: 'close' }).then(
      () => {},
      (error) => {
        // What was asked for holds, and a script's clean-up should not fail for it.
        if (!(error instanceof NotOpen)) throw error;
        process.stderr.write('Nothing was open.\n');
      },
    ),
  );
}
