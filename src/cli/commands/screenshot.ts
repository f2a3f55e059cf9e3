import { resolve } from 'node:path';
import type { Command } from 'commander';
import { writeAtomically } from '../../util/files.ts';
import { print } from '../output.ts';
import { callHost } from '../shell/call-host.ts';
import { nameOption } from '../shell/name-option.ts';
import { DEFAULT_NAME } from '../shell/protocol.ts';

export function define(command: Command): void {
  command
    .argument('<file>', 'where to save the PNG')
    .addOption(nameOption())
    .action(async (file: string, { name = DEFAULT_NAME }) => {
      const { picture = '' } = await callHost(name, { command: 'screenshot' });
      writeAtomically(resolve(file), Buffer.from(picture, 'base64'));
      print(resolve(file));
    });
}
