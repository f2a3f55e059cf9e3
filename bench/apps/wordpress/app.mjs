// WordPress as Debian 12 packages it, on MariaDB, with a club's small site. It is held out: see the README.
import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { lifecycle } from '../lib/lifecycle.mjs';
import { freePort, LOOPBACK, phpFlags, run, startServer, unpackDebian } from '../lib/system.mjs';

export { tasks } from './tasks.mjs';
export const heldOut = true;

const folder = import.meta.dirname;
const code = (cache) => join(cache, 'root/usr/share/wordpress');
const env = (data, origin) => ({ SITE_SOURCES: folder, SITE_DATA: data, SITE_ORIGIN: origin });

const LIBRARIES = ['libjs-cropper', 'libjs-underscore', 'php-getid3', 'libaio1', 'libnuma1', 'liburing2'];

async function download(cache, packages) {
  await unpackDebian(cache, packages);
  // It talks to its makers' servers.
  rmSync(join(code(cache), 'wp-content/plugins/akismet'), { recursive: true });
}

function server({ cache, data, port, origin }) {
  const php = ['php', ...phpFlags(cache), '-S', `${LOOPBACK}:${port}`, '-t', code(cache)];
  return {
    program: 'sh',
    args: [join(folder, 'with-database.sh'), join(cache, 'root'), ...php],
    env: { ...env(data, origin), PHP_CLI_SERVER_WORKERS: '3' },
  };
}

async function seed({ cache, data }) {
  cpSync(join(folder, 'wp-config.php'), join(code(cache), 'wp-config.php'));
  mkdirSync(join(data, 'database/site'), { recursive: true, mode: 0o700 });
  const port = await freePort();
  const origin = `http://${LOOPBACK}:${port}`;
  const stop = await startServer(server({ cache, data, port, origin }), port);
  const args = [...phpFlags(cache), join(folder, 'seed.php'), code(cache)];
  await run('php', args, { env: env(data, origin) }).finally(stop);
  rmSync(join(data, 'database/socket'));
}

export const { install, start } = lifecycle({
  folder,
  packages: ['wordpress=6.1.*', 'wordpress-theme-twentytwentyone', 'mariadb-server-core=1:10.11.*', ...LIBRARIES],
  download,
  seed,
  server,
  login: { path: '/wp-login.php', fields: { log: 'admin', pwd: 'mill-brook-admin-1' } },
  read: async ({ data }) => JSON.parse(await run('php', [join(folder, 'read.php'), join(data, 'database/socket')])),
});
