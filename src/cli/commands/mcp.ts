import type { Command } from 'commander';
import { withContext } from '../context.ts';
import { addSettingFlags } from '../setting-flags.ts';
import { Terminal } from '../terminal.ts';

export function define(command: Command): void {
  addSettingFlags(command).action(() =>
    withContext(
      command,
      async ({ errand, resources, setup, signal }) => {
        const [{ serveMcp }, { openPrompts }] = await Promise.all([
          import('../../mcp/serve-mcp.ts'),
          import('../../runtime/open-prompts.ts'),
        ]);
        await serveMcp({ errand, setup, signal, prompts: openPrompts(resources, setup) });
      },
      // Standard input carries the protocol, so nobody can be asked through it.
      { terminal: new Terminal(false), warmUp: true },
    ),
  );
}
