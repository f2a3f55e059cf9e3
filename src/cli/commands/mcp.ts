import type { Command } from 'commander';
import { serveMcp } from '../../mcp/serve-mcp.ts';
import { openPrompts } from '../../wiring/open-prompts.ts';
import { withContext } from '../context.ts';
import { addSettingFlags } from '../setting-flags.ts';
import { Terminal } from '../terminal.ts';

export function define(command: Command): void {
  addSettingFlags(command).action(() =>
    withContext(
      command,
      ({ errand, resources, setup, signal }) =>
        serveMcp({ errand, setup, signal, prompts: openPrompts(resources, setup) }),
      // Standard input carries the protocol, so nobody can be asked through it.
      { terminal: new Terminal(false) },
    ),
  );
}
