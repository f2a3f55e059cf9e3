import { once } from 'node:events';
import { type Command, InvalidArgumentError } from 'commander';
import { withContext } from '../context.ts';
import { print } from '../output.ts';
import { addSettingFlags } from '../setting-flags.ts';
import { Terminal } from '../terminal.ts';

const DEFAULT_PORT = 7420;

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return Number(text);
}

export function define(command: Command): void {
  command
    .option('--port <N>', 'the port to listen on, at 127.0.0.1; 0 takes any free one', portNumber, DEFAULT_PORT)
    .option('--new-token', 'replace the token, so that the old one stops working');
  addSettingFlags(command).action(({ port, newToken = false }) =>
    withContext(
      command,
      async ({ setup, terminal, signal }) => {
        const { startServer } = await import('../../server/start-server.ts');
        const server = await startServer({ port, newToken, defaults: setup.options, reporter: terminal });
        print(server.address);
        terminal.notice('Open that address for the studio. Ctrl-C stops the server and its runs.');
        if (!signal.aborted) await once(signal, 'abort');
        await server.close();
      },
      // Questions go to whoever watches the run.
      { terminal: new Terminal(false) },
    ),
  );
}
