// Uses a release of Errand as a user would, and keeps what it stored. `errand login` needs a display:
//   xvfb-run node test/released/make-fixture.js BUILT_CHECKOUT test/released/NAME
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { movePaths, PLACEHOLDERS } from './move.js';
import { ORIGIN, PASSWORD, serveShop } from './site.js';

const install = realpathSync(process.argv[2]);
const fixture = realpathSync(mkdtempSync(join(tmpdir(), 'errand-released-')));
const project = join(fixture, 'project');
const shop = await serveShop();

function write(name, content) {
  mkdirSync(dirname(join(project, name)), { recursive: true });
  writeFileSync(join(project, name), content);
}

function start(...args) {
  const env = { ...process.env, ERRAND_HOME: join(fixture, 'home') };
  const options = { cwd: project, env, stdio: ['pipe', 'pipe', 'inherit'], timeout: 120_000 };
  return spawn(process.execPath, [join(install, 'dist/cli.js'), ...args], options);
}

async function errand(args, { replies = [], input = '', exits = 0 } = {}) {
  shop.replies.push(...replies);
  const child = start(...args);
  Promise.resolve(input).then((typed) => child.stdin.end(typed));
  const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, 'close')]);
  if (code !== exits) throw new Error(`errand ${args.join(' ')} exited with ${code}: ${stdout}`);
  return stdout;
}

const run = async (task, flags, options) => JSON.parse(await errand(['run', task, '--json', ...flags], options)).run;

// A trusted project, with a model and an instrument.
write('.errand/config.yaml', `model: compatible:mock\nembeddings: none\nbaseUrl: ${ORIGIN}/v1\n`);
write('.errand/instruments/stock/SKILL.md', '---\ndescription: Counts the stock.\nread-only: true\n---\n');
write('.errand/instruments/stock/count.sh', 'echo "12 in stock"\n');
await errand(['trust']);

// Secrets, a sign-in, rules, a memory, documents and the server's token.
await errand(['secrets', 'set', 'SHOP', '--file', '--host', '127.0.0.1'], { input: PASSWORD });
await errand(['login', `${ORIGIN}/sign-in`, '--as', 'maya'], { input: setTimeout(10_000, '\n') });
await errand(['behaviour', 'add', '--as-is', 'Never choose express delivery.']);
await errand(['memory', 'add', 'Mug orders go to the Leeds office.', '--embeddings', 'none']);
write('handbook/returns.md', '# Returns\n\nA refund takes 14 days.\n');
await errand(['knowledge', 'add', 'handbook', '--embeddings', 'none']);
const server = start('serve', '--port', '0');
const [, token] = /token=([\w-]+)/.exec((await once(server.stdout, 'data'))[0]);
server.kill();
await once(server, 'close');

// A finished run in a conversation, rated and exported; and one that waits for an answer.
const order = [
  'type(control("textbox", "Name"), "Maya")',
  'type_secret(control("textbox", "Password"), "SHOP")',
  'click(control("button", "Order"))',
].join('\n');
const finished = await run('Order a mug for Maya.', ['--url', ORIGIN, '--session', 'chat'], {
  replies: [order, 'done("A-MAYA-7")'],
});
await errand(['runs', 'rate', finished, 'good']);
write('order.py', await errand(['runs', 'export', finished]));
const unfinished = await run('Check my basket.', ['--url', `${ORIGIN}/basket`], {
  replies: ['remember("The voucher is SPRING-24.")', 'ask_user("Which colour?")'],
  exits: 3,
});

// A batch of that script.
write('people.csv', 'name\nOmar\nInes\n');
await errand(['batch', 'people.csv', '--script', 'order.py', '--out', 'orders.csv']);

// Ejected prompts, whole and by block. Each gains a mark that a test can look for.
const WHOLE = [
  'request',
  'history',
  'situation',
  'roles/planner',
  'actions/click',
  'actions/scroll',
  'errors/missing-control',
];
const BLOCKS = { system: 'extra', task: 'task', 'roles/evaluator': 'role' };
const eject = (...args) => errand(['prompts', 'eject', ...args, '--prompts', 'ejected']);
mkdirSync(join(project, 'ejected'));
for (const name of WHOLE) {
  await eject(name);
  appendFileSync(join(project, `ejected/${name}.md`), `(my ${name})\n`);
}
for (const [name, block] of Object.entries(BLOCKS)) {
  await eject(name, '--block', block);
  const source = readFileSync(join(project, `ejected/${name}.md`), 'utf8');
  write(`ejected/${name}.md`, source.replace(/{%-? endblock %}\n$/, `(my ${name})$&`));
}

// An experiment with one rated run, and an evaluation.
await errand(['experiments', 'create', 'tone', 'current', './ejected']);
const enrolled = await run('Say hello.', ['--url', ORIGIN, '--experiment', 'tone', '--subject', 'user-17'], {
  replies: ['done("Hello.")'],
});
await errand(['runs', 'rate', enrolled, 'bad', '--metric', 'basket=24.5']);
write('suite.yaml', `tasks:\n  - { name: greet, task: Say hello., url: "${ORIGIN}", expect: { answer: Hello } }\n`);
await errand(['eval', 'suite.yaml'], { replies: ['done("Hello.")'] });

// What an override of any other prompt may rely on: a line for each, with its variables and its blocks.
const prompts = JSON.parse(await errand(['prompts', 'list', '--json', '--profile', 'default']));
const lines = prompts.map(({ name, variables, blocks }) => `${name};${variables};${blocks}\n`);
writeFileSync(join(fixture, 'prompts.txt'), lines.join(''));
writeFileSync(join(fixture, 'made.json'), `${JSON.stringify({ finished, unfinished, enrolled, token }, null, 2)}\n`);

shop.close();
movePaths(fixture, { fixture, install }, PLACEHOLDERS);
cpSync(fixture, process.argv[3], { recursive: true, filter: (path) => !/\.db-(wal|shm)$/.test(path) });
rmSync(fixture, { recursive: true });
