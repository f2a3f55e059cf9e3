// DokuWiki as Debian 12 packages it, with a small staff wiki. It keeps everything in files.
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lifecycle } from '../lib/lifecycle.mjs';
import { LOOPBACK, phpFlags, run, unpackDebian } from '../lib/system.mjs';

export { tasks } from './tasks.mjs';

const folder = import.meta.dirname;
const code = (cache) => join(cache, 'root/usr/share/dokuwiki');

const LIBRARIES = ['libjs-jquery', 'libjs-jquery-cookie', 'libjs-jquery-ui', 'php-geshi', 'php-phpseclib'];
const PRELOAD = "<?php define('DOKU_CONF', getenv('WIKI_DATA') . '/conf/');";
const SETTINGS = `<?php
$conf['title'] = 'Fernhill Wiki';
$conf['license'] = '';
$conf['useacl'] = 1;
$conf['superuser'] = '@admin';
$conf['autopasswd'] = 0;
$conf['profileconfirm'] = 0;
$conf['disableactions'] = 'register';
`;
// The settings page cannot change these.
const PROTECTED = `<?php
$conf['savedir'] = getenv('WIKI_DATA') . '/data';
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;
$conf['jquerycdn'] = 0;
$conf['fetchsize'] = 0;
`;

async function download(cache, packages) {
  await unpackDebian(cache, packages);
  const root = join(cache, 'root');
  // Debian's patches name the libraries by absolute path.
  for (const file of (await run('grep', ['-rl', "'/usr/share/", code(cache)])).trim().split('\n')) {
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll("'/usr/share/", `'${root}/usr/share/`));
  }
  writeFileSync(join(code(cache), 'inc/preload.php'), PRELOAD);
  // These two talk to the makers' servers.
  for (const plugin of ['extension', 'popularity'])
    rmSync(join(code(cache), 'lib/plugins', plugin), { recursive: true });
}

async function seed({ cache, data }) {
  const conf = join(data, 'conf');
  cpSync(join(cache, 'root/etc/dokuwiki'), conf, { recursive: true, filter: (file) => !file.endsWith('.auth.php') });
  cpSync(join(cache, 'root/var/lib/dokuwiki/data'), join(data, 'data'), { recursive: true });
  writeFileSync(join(conf, 'local.php'), SETTINGS);
  writeFileSync(join(conf, 'local.protected.php'), PROTECTED);
  writeFileSync(join(conf, 'acl.auth.php'), '*\t@ALL\t0\n*\t@user\t8\n');
  writeFileSync(join(conf, 'users.auth.php'), '');
  await run('php', [...phpFlags(cache), join(folder, 'seed.php'), code(cache)], { env: { WIKI_DATA: data } });
}

function read({ data }) {
  const text = (file) => readFileSync(join(data, file), 'utf8');
  const lines = (file) =>
    text(file)
      .split('\n')
      .filter((line) => /^[^#\s]/.test(line));
  const records = {};
  for (const file of readdirSync(join(data, 'data/pages'), { recursive: true })) {
    if (!file.endsWith('.txt')) continue;
    const page = file.slice(0, -4);
    const history = `data/meta/${page}.changes`;
    const author = existsSync(join(data, history)) ? lines(history).at(-1).split('\t')[4] : '';
    records[`page/${page.replaceAll('/', ':')}`] = { text: text(`data/pages/${file}`).trim(), author };
  }
  for (const [login, password, name, email, groups] of lines('conf/users.auth.php').map((line) => line.split(':'))) {
    records[`user/${login}`] = { password, name, email, groups };
  }
  for (const rule of lines('conf/acl.auth.php')) records[`access/${rule}`] = {};
  for (const [, name, value] of text('conf/local.php').matchAll(/^\$conf\[(.+)\] = '?(.*?)'?;$/gm)) {
    records[`setting/${name.replaceAll("'", '')}`] = { value };
  }
  return records;
}

export const { install, start } = lifecycle({
  folder,
  packages: ['dokuwiki=0.0.20220731.a-*', ...LIBRARIES],
  download,
  seed,
  server: ({ cache, data, port }) => ({
    program: 'php',
    args: [...phpFlags(cache), '-d', `session.save_path=${data}`, '-S', `${LOOPBACK}:${port}`, '-t', code(cache)],
    env: { WIKI_DATA: data, PHP_CLI_SERVER_WORKERS: '3' },
  }),
  login: { path: '/doku.php?id=start&do=login', fields: { u: 'admin', p: 'fern-admin-1' } },
  read,
});
