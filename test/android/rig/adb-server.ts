import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { vi } from 'vitest';

/** An environment in which adb has a port and keys of its own, and looks for no USB device, emulator or mDNS peer. */
export async function privateAdb() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const home = mkdtempSync(join(tmpdir(), 'errand-adb-'));
  const env = {
    HOME: home,
    TMPDIR: home,
    ADB_SERVER_SOCKET: `tcp:127.0.0.1:${port}`,
    ANDROID_SERIAL: '',
    ADB_MDNS: '0',
    ADB_EMU: '0',
    ADB_USB: '0',
    ADB_LOCAL_TRANSPORT_MAX_PORT: '1',
  };
  // With a host in the address, the adb program never starts a server by itself.
  const adb = async (...args) => (await promisify(execFile)('adb', args, { env: { ...process.env, ...env } })).stdout;
  return { env, port, adb, remove: () => rmSync(home, { recursive: true, force: true }) };
}

/** The real adb server, in the foreground. */
export async function startAdbServer() {
  const { env, port, adb, remove } = await privateAdb();
  const server = spawn('adb', ['-L', `tcp:${port}`, 'server', 'nodaemon'], {
    env: { ...process.env, ...env },
    stdio: 'ignore',
  });
  const exited = once(server, 'exit');
  await vi.waitFor(() => adb('devices'), { timeout: 30_000 });
  return {
    env,
    adb,
    /** `adb connect` blocks for 10 s on a device that is not ready, so this waits on the list instead. */
    async attach({ serial }, state = 'device') {
      const connecting = adb('connect', serial).catch(() => {});
      await vi.waitUntil(async () => (await adb('devices')).includes(`${serial}\t${state}`), { timeout: 30_000 });
      if (state === 'device') await connecting;
    },
    async stop() {
      server.kill('SIGKILL');
      await exited;
      remove();
    },
  };
}
