import { expect, vi } from 'vitest';
import { startErrand, tempDir } from '../support/cli.ts';

/** Starts `errand serve` on a free port, unless `args` name one. */
export async function serve(args = [], { home = tempDir(), cwd = tempDir(), env = {} } = {}) {
  const { child, output, ended } = startErrand(['serve', '--port', '0', ...args], {
    cwd,
    env: { ERRAND_HOME: home, ...env },
  });
  await vi.waitFor(() => expect(output.stdout || output.stderr).toContain('token='), { timeout: 30_000, interval: 20 });
  const address = output.stdout.trim();
  const { origin, port, searchParams } = new URL(address);
  const token = searchParams.get('token');

  const request = (method, path, body, headers = {}) =>
    fetch(`${origin}/api${path}`, {
      method,
      headers: { authorization: `Bearer ${token}`, ...headers },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
  /** Resolves to `{ status, body }`. */
  const call = async (...given) => {
    const response = await request(...given);
    return { status: response.status, body: await response.json() };
  };
  const get = async (path) => (await call('GET', path)).body;
  /** The run, once it is in that phase. */
  const reach = async (run, phase) => {
    const phaseOf = async () => (await get(`/runs/${run}`)).state.phase;
    await vi.waitFor(async () => expect(await phaseOf()).toBe(phase), { timeout: 40_000, interval: 25 });
    return get(`/runs/${run}`);
  };
  const start = async (body) => {
    const reply = await call('POST', '/runs', body);
    expect(reply).toMatchObject({ status: 201 });
    return reply.body.run;
  };
  const finish = async (body) => reach(await start(body), 'ended');
  const stop = (signal = 'SIGTERM') => {
    child.kill(signal);
    return ended;
  };
  return { address, origin, port, token, home, cwd, output, request, call, get, reach, start, finish, stop };
}
