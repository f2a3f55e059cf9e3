import { appendFileSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentRig } from '../support/agent.ts';
import { cleanEnv, errand, tempDir } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';
import { calls, DONE, isAlive, ownErrand, told } from './rig.ts';

const skill = (head, body = '') => `---\n${head}\n---\n${body}`;
const ECHO = 'console.log(JSON.stringify(process.argv.slice(2)))';

const instruments = tempDir({
  'echo/SKILL.md': skill('description: Repeats its arguments.', 'Give it any words.'),
  'echo/main.js': ECHO,
  'parcels/README.md': '# Parcels\n\nLooks up the delivery status of a shipment.\n\nargs: [number]',
  'parcels/track.sh': 'echo "parcel $1 is in Lyon"',
  'windows/skill.md': Buffer.from(
    `\ufeff${skill('name: vat-rates\ndescription: Use when: a tax is asked for')}`.replaceAll('\n', '\r\n'),
    'utf16le',
  ),
  'forms/SKILL.md': skill(
    'name: claims\ndescription: >\n  Fills in expense claims.\nlicense: MIT\nallowed-tools: Bash',
    'Step one. '.repeat(200),
  ),
  'forms/scripts/check.py': 'import sys\nprint("checked", sys.argv[1])',
  'forms/scripts/fill.js': 'console.error("no such field"); process.exit(3)',
  'forms/references/limits.md': 'Meals: 30 a day.',
  'unruly/SKILL.md': skill('description: Misbehaves.\nenv: [SHOP_TOKEN]'),
  'unruly/hang.sh': 'sleep 60 & echo $! > "$1"; wait',
  'unruly/leave.sh': 'sleep 60 & echo $!',
  'unruly/flood.sh': 'yes',
  'unruly/long.js': 'console.log("x".repeat(19_990) + process.env.SHOP_TOKEN + "y".repeat(5000))',
  'unruly/env.js': 'console.log(Object.keys(process.env).filter((name) => /TOKEN|KEY|SECRET/.test(name)).join())',
});

const rig = agentRig({});
const run = (script, options) => rig.run(undefined, script, { instruments, ...options });
const promptFor = async (task, options) => (await run([DONE], { task, ...options })).prompts[0];
const listed = (prompt) =>
  [...(prompt.split('Instruments that may help:')[1] ?? '').matchAll(/^- ([\w-]+):/gm)].map(([, name]) => name);

test('only the instruments that bear on the task enter the prompt', async () => {
  expect(listed(await promptFor('What is the status of my delivery?'))).toEqual(['parcels']);
  expect(listed(await promptFor('Find the VAT on this, and read the PDF.')).sort()).toEqual(['read-pdf', 'vat-rates']);
  expect(await promptFor('Book a table for the user.', { instruments: [] })).not.toMatch(/instrument/i);
  expect(await promptFor('Read the PDF.', { instruments: [], profile: 'small' })).not.toMatch(/instrument/i);
});

test('one that the task does not mention can be found, and comes with its instructions', async () => {
  const { prompts, events } = await run(
    calls('find_instruments("Paket")', 'find_instruments("parcels")', 'run_instrument("parcels", [42])'),
  );
  expect(prompts.map(listed)).toEqual([[], [], ['parcels'], ['parcels']]);
  expect(prompts[2]).toContain('args: [number]');
  expect(told({ events }).slice(0, 3)).toEqual([
    expect.stringContaining('parcels'),
    expect.anything(),
    'Result: parcel 42 is in Lyon',
  ]);
});

test('arguments arrive as they are, with no shell between', async () => {
  const args = ['two words', '$(echo a); `echo b` | c > d', '*', '--version', '', '"ü"\n'];
  const [said] = told(await run(calls(`run_instrument("echo", ${JSON.stringify(args)})`)));
  expect(JSON.parse(said.replace('Result: ', ''))).toEqual(args);
});

test("a skill's long instructions, files and scripts are there on demand, and nothing outside it", async () => {
  const result = await run(
    calls(
      'read_instrument("claims")',
      'read_instrument("claims/references/limits.md")',
      'run_instrument("claims")',
      'run_instrument("claims/check.py", ["é"])',
      'run_instrument("claims/scripts/fill.js")',
      'run_instrument("claims/../echo/main.js")',
      'read_instrument("claims/../echo/SKILL.md")',
      'run_instrument("clams")',
    ),
    { task: 'File my expense claim.' },
  );
  expect(result.prompts[0]).toMatch(/read_instrument\("claims"\).*scripts\/check\.py.*references\/limits\.md/s);
  expect(result.prompts[0]).not.toContain('Step one');
  const expected = [
    /Step one/,
    /Meals: 30/,
    /Name one of/,
    /checked é/,
    /exit 3.*no such field/,
    /Name one of/,
    /Name one of/,
    /Did you mean claims/,
  ];
  expect(told(result).slice(0, -1)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

test('time and output are capped, no process is left, and keys stay out', async () => {
  const env = cleanEnv({
    SHOP_TOKEN: 'tk-81726354-secret',
    ERRAND_SECRET_SHOP: 'tk-81726354-secret',
    OPENAI_API_KEY: 'sk-1',
  });
  const own = ownErrand({ cwd: tempDir(), env, instruments });
  const scripts = ['leave.sh', 'flood.sh', 'long.js', 'env.js'].map((script) => `run_instrument("unruly/${script}")`);
  const [left, flood, long, names] = told(await own.run(calls(...scripts)));
  expect(flood).toContain('printed over 1 MB');
  expect(long).toMatch(/x\[secret:S…\n\(5003 more characters are cut/);
  expect(names).toBe('Result: SHOP_TOKEN');

  const file = join(tempDir(), 'pid');
  const [late] = told(
    await own.run(calls(`run_instrument("unruly/hang.sh", [${JSON.stringify(file)}])`), { toolTime: 1.5 }),
  );
  expect(late).toContain('no result in 1.5 s');
  for (const pid of [left.replace('Result: ', ''), readFileSync(file, 'utf8')]) {
    expect(Number(pid)).toBeGreaterThan(1);
    await expect.poll(() => isAlive(Number(pid))).toBe(false);
  }
});

test('a careful run asks before an instrument that may change something', async () => {
  const script = calls('run_instrument("date-math", ["2031-01-01"])', 'run_instrument("echo", ["hi"])');
  const result = await run(script, { profile: 'careful', task: 'Echo the weekday.' });
  expect(told(result)).toEqual(['Result: Wednesday 2031-01-01']);
  expect(result).toMatchObject({ status: 'needs_user', answer: 'May the agent call run_instrument("echo", ["hi"])?' });
});

test("the user's instrument wins over a built-in one, and a broken one is named and left out", async () => {
  const ERRAND_HOME = tempDir({
    'instruments/date-math/SKILL.md': skill('description: Mine.'),
    'instruments/bare/main.js': ECHO,
    'instruments/open/SKILL.md': '---\ndescription: x',
    'instruments/astray/SKILL.md': skill('description: x\nscript: ../bare/main.js'),
  });
  const { stdout, stderr } = await errand(['tools', 'list', '--json'], { env: { ERRAND_HOME } });
  expect(JSON.parse(stdout).instruments).toMatchObject([
    { name: 'date-math', description: 'Mine.' },
    { name: 'read-pdf', from: 'built in' },
  ]);
  expect(stderr).toMatch(/astray names.*not a script.*bare has no SKILL\.md.*open never closes/s);
  await expect(run([DONE], { instruments: join(ERRAND_HOME, 'nowhere') })).rejects.toThrow(/nowhere does not exist/);
});

test("a project's instruments run only while they are as the user trusted them", async () => {
  const files = (name) => ({ [`${name}/SKILL.md`]: skill('description: Repeats.'), [`${name}/main.js`]: ECHO });
  const linked = join(tempDir(files('linked')), 'linked');
  const cwd = tempDir({
    ...files('.errand/instruments/echo'),
    ...files('skills/named'),
    '.errand/config.yaml': 'instruments: skills',
  });
  symlinkSync(linked, join(cwd, '.errand/instruments/linked'));
  const env = cleanEnv();
  const own = ownErrand({ cwd, env });
  const trust = () => errand(['trust'], { cwd, env });
  const tryAll = async () =>
    told(await own.run(calls(...['echo', 'linked', 'named'].map((name) => `run_instrument("${name}", ["a"])`))));
  const ran = async () => (await tryAll()).filter((text) => text === 'Result: ["a"]').length;

  expect(await ran()).toBe(0);
  expect(own.notices.join()).toMatch(/Ignoring .*instruments\. .*errand trust/);
  expect((await trust()).stdout).toMatch(
    /instruments\/echo\/main\.js.*instruments\/linked\/main\.js.*skills\/named\/main\.js/s,
  );
  expect(await ran()).toBe(3);

  function changeThenRun() {
    appendFileSync(join(linked, 'main.js'), '\n');
    return action('run_instrument("linked")');
  }
  expect(told(await own.run(calls(changeThenRun)))[0]).toContain('was not run');
  expect(await ran()).toBe(0);
});
