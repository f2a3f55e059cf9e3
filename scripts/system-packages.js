// Installs the Debian packages that the tests need: the files in .ci/packages name one a line.
// Those named *.soak.txt count only with --soak.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

const folder = new URL('../.ci/packages/', import.meta.url);
const wanted = readdirSync(folder)
  .filter((file) => process.argv.includes('--soak') || !file.endsWith('.soak.txt'))
  .flatMap((file) => readFileSync(new URL(file, folder), 'utf8').match(/^[a-z\d]\S+/gm) ?? []);
const known = spawnSync('dpkg-query', ['--show', '--showformat', `\${Package} \${db:Status-Status}\n`], {
  encoding: 'utf8',
});

function apt(...args) {
  const command = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args];
  const [program, ...rest] = process.getuid() === 0 ? command : ['sudo', ...command];
  return spawnSync(program, rest, { stdio: ['inherit', 'ignore', 'inherit'] }).status === 0;
}

if (known.error) {
  console.error(`The tests use these Debian packages; install their like: ${[...new Set(wanted)].join(' ')}`);
} else {
  const installed = new Set(known.stdout.match(/^\S+(?= installed$)/gm));
  const missing = [...new Set(wanted)].filter((name) => !installed.has(name));
  if (missing.length > 0) {
    console.error(`Installing what the tests need: ${missing.join(' ')}`);
    if (!(apt('update') && apt('install', '-y', '--no-install-recommends', ...missing))) {
      console.error('errand: the packages could not be installed. Install them yourself and run this again.');
      process.exit(2);
    }
  }
}
