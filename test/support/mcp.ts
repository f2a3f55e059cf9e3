import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI, cleanEnv, tempDir } from './cli.ts';

/** Starts `errand mcp`. `observe` and `act` (with the whole screen) resolve to the reply's text, an error's too; `call` to `{ text, isError }`. */
export async function connectMcp(args = [], env = {}, cwd = tempDir(), clientOptions = {}) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'mcp', ...args],
    env: cleanEnv(env),
    cwd,
  });
  const client = new Client({ name: 'errand-test', version: '0' }, clientOptions);
  await client.connect(transport);
  async function call(name, input = {}, options = {}) {
    const { content, isError = false } = await client.callTool(
      { name, arguments: input },
      { timeout: 600_000, ...options },
    );
    return { text: content.map((part) => part.text).join('\n'), isError };
  }
  return {
    client,
    pid: transport.pid,
    call,
    observe: async () => (await call('observe')).text,
    act: async (calls) => (await call('act', { calls, whole: true })).text,
    close: () => client.close(),
  };
}
