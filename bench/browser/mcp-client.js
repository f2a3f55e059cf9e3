import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

/** The least of an MCP client, so that its own start-up and checks are no part of any tool's times. */
export async function connectMcp(args, { cwd, env }) {
  const child = spawn(process.execPath, args, { cwd, env, stdio: ['pipe', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  const died = exited.then(() => ({ error: { message: 'the server exited' } }));
  const waiting = new Map();
  const write = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  createInterface({ input: child.stdout }).on('line', (line) => {
    const message = JSON.parse(line);
    if (!message.method) waiting.get(message.id)?.(message);
  });
  async function request(method, params) {
    const id = waiting.size + 1;
    const reply = new Promise((resolve) => waiting.set(id, resolve));
    write({ id, method, params });
    const { result, error } = await Promise.race([reply, died]);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }
  const clientInfo = { name: 'bench', version: '0' };
  await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  write({ method: 'notifications/initialized' });
  return {
    async call(name, input = {}) {
      const { content, isError } = await request('tools/call', { name, arguments: input });
      const text = content.map((part) => part.text ?? '').join('\n');
      if (isError) throw new Error(`${name}: ${text}`);
      return text;
    },
    async tools() {
      const { tools } = await request('tools/list', {});
      return tools.map(({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema }));
    },
    async stop() {
      child.stdin.end();
      const timer = setTimeout(() => child.kill(), 3000);
      await exited;
      clearTimeout(timer);
    },
  };
}
