// Makes an app's install() and start() from its recipe. Data is seeded once and copied for every task.
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { signIn, startProxy } from './proxy.mjs';
import { freePort, startServer } from './system.mjs';

const CACHE = join(tmpdir(), 'errand-bench-apps');

const remove = (folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });

/** A digest of all that shapes an app's data: every file in its folder but the tasks. */
function sourceDigest(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && entry.name !== 'tasks.mjs')
    .map((entry) => join(entry.parentPath, entry.name));
  const hash = createHash('sha256');
  for (const file of files.sort()) hash.update(readFileSync(file));
  return hash.digest('hex');
}

async function unlessStamped(file, stamp, work) {
  if (existsSync(file) && readFileSync(file, 'utf8') === stamp) return;
  rmSync(file, { force: true });
  await work();
  writeFileSync(file, stamp);
}

/**
 * folder                               the app's sources; its name names the cache
 * packages, download(cache, packages)  pinned versions, and how to get them
 * seed({ cache, data })                fills the empty folder `data`
 * server({ cache, data, port, origin }) the { program, args, env } that serves a copy of it
 * login                                { path, fields } of the sign-in form
 * read({ cache, data })                the app's records: { 'table/KEY': { field: value } }
 */
export function lifecycle({ folder, packages, download, seed, server, login, read }) {
  const cache = join(CACHE, basename(folder));
  const seeded = join(cache, 'seeded');

  async function install() {
    mkdirSync(cache, { recursive: true });
    await unlessStamped(join(cache, 'packages.stamp'), packages.join(' '), () => download(cache, packages));
    await unlessStamped(join(cache, 'seeded.stamp'), sourceDigest(folder), () => {
      remove(seeded);
      mkdirSync(seeded);
      return seed({ cache, data: seeded });
    });
  }

  /** `prepare` adds data of one task's own, which the other tasks then do not have. */
  async function start({ signedIn = true, prepare } = {}) {
    const data = mkdtempSync(join(cache, 'running-'));
    cpSync(seeded, data, { recursive: true, preserveTimestamps: true });
    const port = await freePort();
    const proxy = await startProxy(port);
    const { origin } = proxy;
    let stopServer;
    const stop = async () => {
      await proxy.stop();
      await stopServer?.();
      remove(data);
    };
    try {
      stopServer = await startServer(await server({ cache, data, port, origin }), port);
      await prepare?.({ origin, data });
      if (signedIn) proxy.handOver(await signIn(origin, login));
    } catch (error) {
      await stop();
      throw error;
    }
    return { origin, stop, read: () => read({ cache, data }) };
  }

  return { install, start };
}
