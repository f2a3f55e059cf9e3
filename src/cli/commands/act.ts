import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import { ErrandError } from '../../core/errors.ts';
import { decodeText } from '../../util/files.ts';
import { act } from '../shell/act.ts';
import { nameOption } from '../shell/name-option.ts';

export function define(command: Command): void {
  command
    .argument('<calls...>', `calls such as 'click(4)', one a line or one an argument; - reads them from standard input`)
    .addOption(nameOption())
    .option('--whole', 'print the whole screen afterwards, not only what changed')
    .action(async (calls: string[], flags) => {
      if (calls.join() !== '-') return act(calls, flags);
      if (process.stdin.isTTY) throw new ErrandError('input', 'With -, the calls must be piped in.');
      return act([decodeText(await buffer(process.stdin))], flags);
    });
}
