import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { freePort } from '../../bench/support/free-port.js';

const DEBIAN = '/usr/lib/postgresql';

/** Debian keeps the server's programs off the PATH. */
function program(name) {
  const [newest] = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => b - a) : [];
  return newest ? join(DEBIAN, newest, 'bin', name) : name;
}

/** PostgreSQL refuses to run as root. */
function user() {
  const idOf = (flag) => Number(execFileSync('id', [flag, 'nobody']));
  return process.getuid() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : {};
}

/** A new database server on loopback. `crash` ends it with no clean-up, and `start` brings it back. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), 'errand-postgres-'));
  const options = { ...user(), cwd: folder };
  if (options.uid) chownSync(folder, options.uid, options.gid);
  const cluster = ['-D', folder, '-U', 'errand', '--auth=trust', '--no-sync', '--no-locale', '--encoding=UTF8'];
  execFileSync(program('initdb'), cluster, options);
  const port = await freePort();
  const url = `postgres://errand@127.0.0.1:${port}/postgres`;
  let server;
  let exited;

  function start() {
    const flags = ['-D', folder, '-h', '127.0.0.1', '-p', String(port), '-k', ''];
    server = spawn(program('postgres'), flags, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
    exited = once(server, 'exit');
    return new Promise((resolve, reject) => {
      let log = '';
      server.stderr.on('data', (text) => {
        log = (log + text).slice(-4000);
        if (log.includes('ready to accept connections')) resolve();
      });
      exited.then(() => reject(new Error(`PostgreSQL did not start:\n${log}`)));
    });
  }

  async function crash() {
    server.kill('SIGQUIT');
    await exited;
  }

  async function query(text) {
    const client = new pg.Client(url);
    await client.connect();
    return client
      .query(text)
      .then(({ rows }) => rows)
      .finally(() => client.end());
  }

  async function close() {
    await crash();
    rmSync(folder, { recursive: true, force: true });
  }

  await start();
  return { url, start, crash, query, close, pid: () => server.pid };
}
