import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text as bodyOf } from 'node:stream/consumers';
import { createErrand, rateRun } from 'errand-agent';
import { expect, onTestFinished, test } from 'vitest';
import { journalAfter } from '../../src/runs/follow-journal.ts';
import { readJournal } from '../../src/runs/journal.ts';
import { keptRequest } from '../../src/runs/requests.ts';
import { agentRig, press } from '../support/agent.ts';
import { cleanEnv, errand, tempDir } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';
import { codesOf } from '../support/prompts.ts';

const DONE = action('done("ok")');
const type = (name, text) => `type(control("textbox", "${name}"), ${JSON.stringify(text)})`;
const posted = [];
const form = (gap = '') => `<title>Sign in</title><form method=post action=/admin><input aria-label=User name=user>
  <input aria-label=Password name=one type=password><input aria-label=Again name=two type=password>
  <button>Go</button></form>${gap}`;
const rig = agentRig({
  '/': form(),
  '/long': form('<p style="height: 3000px"></p><p>The end</p>'),
  async '/admin'(request) {
    const fields = new URLSearchParams(await bodyOf(request));
    posted.push([...fields.values()].join());
    return `<h1>Welcome ${fields.get('user')}</h1><a href=/>${fields.get('user')}</a>`;
  },
});

/** Every byte that is stored in the home folder. */
const stored = () =>
  readdirSync(rig.home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((file) => readFileSync(join(file.parentPath, file.name), 'latin1'))
    .join('\n');

test.each(['tide-pool-88', 'swordfish'])(
  "the task's password %s is typed twice, and is then in no file, export or later prompt",
  async (password) => {
    const task = `Sign up as ada with the password ${password}.`;
    const { run, prompts } = await rig.run(
      '/',
      [
        `<thought>I need ${password}.</thought>${action(`save_memory("Ada signs up with ${password}")`, type('User', 'ada'))}`,
        action(type('Password', password)),
        action(type('Again', '[secret:PASSWORD]\n')),
        DONE,
      ],
      { task, freezeMemory: false, session: 'talk' },
    );
    expect(posted.at(-1)).toBe(`ada,${password},${password}`);
    expect(prompts[2]).toMatch(/with the password \[secret:PASSWORD\]\.[\s\S]*type "\[secret:PASSWORD\]"/);
    expect(prompts.slice(2).join()).not.toContain(password);
    rateRun(run, { rating: 'good' }, { home: rig.home });
    expect(stored().includes(password)).toBe(false);

    const later = await rig.run('', [DONE], { url: rig.site.otherOrigin, task: 'Sign up as bo with the password x.' });
    expect(later.prompts[0]).toContain('Sign up as ada with the password [secret:PASSWORD]');
    const asked = readJournal(rig.home, run).find((event) => event.type === 'asked');
    expect(keptRequest(rig.home, run, 'agent', asked.messages).request.vars.task).toContain('[secret:PASSWORD]');
  },
);

test('an export names the password, and replays once that is given as a secret', async () => {
  const script = [action(type('Password', 'Quay-side-4471'), type('Again', 'Quay-side-4471\n')), DONE];
  const { run } = await rig.run('/', script, { task: 'Sign up with Quay-side-4471.' });
  const { stdout } = await errand(['runs', 'export', run], { env: { ERRAND_HOME: rig.home } });
  expect(stdout).toContain('type_secret(control("textbox", "Password"), "PASSWORD")');
  expect(stdout).not.toContain('Quay');
  const path = join(tempDir(), 'job.py');
  writeFileSync(path, stdout);
  const own = createErrand({ cwd: rig.cwd, env: cleanEnv({ ERRAND_SECRET_PASSWORD: 'other-word-9' }) });
  onTestFinished(() => own.close());
  expect((await own.replay(path).result).status).toBe('done');
  expect(posted.at(-1)).toBe(',other-word-9,other-word-9');
});

test.each(['maple-leaf-41', 'admin'])('a script signs in with %s, even as its user name too', async (word) => {
  const calls = [...['User', 'Password', 'Again'].map((name) => type(name, word)), press('Go')];
  const checks = [`expect("Welcome ${word}")`, `click(control("link", "${word}"))`];
  const path = join(tempDir({ 's.py': [`# url: ${rig.site.origin}`, ...calls, ...checks].join('\n') }), 's.py');
  const { status, run } = await rig.errand.replay(path).result;
  expect([status, posted.at(-1)]).toEqual(['done', [word, word, word].join()]);
  expect(JSON.stringify(readJournal(rig.home, run))).not.toContain(`"Password\\"), \\"${word}`);
  const again = await rig.errand.replay(run).result;
  expect([again.status, again.answer]).toEqual(['failed', expect.stringContaining('ERRAND_SECRET_PASSWORD')]);
});

test('a password that is an everyday word is hidden only where it is the password', async () => {
  const { prompts } = await rig.run('/', [action(type('User', 'admin'), type('Password', 'admin\n')), DONE], {
    task: 'Sign in as admin with the password admin and open the admin page.',
  });
  expect(prompts[1]).toContain('as admin with the password [secret:PASSWORD] and open the admin page');
  expect(prompts[1]).toContain('"Password"), "[secret:PASSWORD]\\n")');
  expect(prompts[1]).toMatch(/\/admin\n[\s\S]*Welcome admin/);
});

test('a password field that is out of view counts too', async () => {
  const idOf = (request) => /\[(\d+)\] textbox "Password"/.exec(request.messages.at(-1).content)[1];
  await rig.run('/long', [(request) => action('find("The end")', `type(${idOf(request)}, "river-stone-58")`), DONE], {
    task: 'Enter river-stone-58.',
  });
  expect(stored()).not.toContain('river-stone');
});

test('a password cannot be spelled key by key, which would leave it in memory', async () => {
  const spelled = [
    'press("f e r n 7 3 1 x", control("textbox", "Password"))',
    'press("Tab f e r n 7 3 1 x", control("textbox", "User"))',
  ];
  const script = [...spelled.map((call) => action(call)), action(type('Password', 'fern731x\n')), DONE];
  const { events } = await rig.run('/', script, { task: 'Sign in with fern731x.' });
  const codes = events.flatMap(({ type, code }) => (type === 'called' && code) || []);
  expect(codes).toEqual(['errors/secrets/spelled', 'errors/secrets/spelled']);
  expect(stored()).not.toMatch(/f ?e ?r ?n ?7 ?3 ?1/);
});

test('a typed password is not typed again on a host that the user did not name', async () => {
  const away = [action(`navigate("${rig.site.otherOrigin}/")`), action(type('User', '[secret:PASSWORD]\n'))];
  const count = posted.length;
  const run = await rig.run('/', [action(type('Password', 'copper-fox-63')), ...away, DONE]);
  expect([posted.length, codesOf(run)]).toEqual([count, expect.arrayContaining(['errors/secrets/place-not-allowed'])]);
});

test('a password that the agent made up reaches the user, and only the user', async () => {
  const script = [action(type('Password', 'Made-up-7731\n')), action('done("It is [secret:PASSWORD]")')];
  const { answer } = await rig.run('/', script, { task: 'Sign up, and tell me the password that you chose.' });
  expect([answer, stored().includes('Made-up')]).toEqual(['It is Made-up-7731', false]);
});

test('whoever follows the journal gets each event once, though it is rewritten under them', async () => {
  const followed = [];
  let [run, offset] = ['', 0];
  function onEvent(event) {
    run ||= event.run;
    for (const [{ type }, next] of journalAfter(rig.home, run, offset)) [offset] = [next, followed.push(type)];
  }
  const task = `Use ${'k9-x7q '.repeat(40)}`;
  await rig.run('/', [action(type('User', 'ada')), action(type('Password', 'k9-x7q')), DONE], { task, onEvent });
  expect(stored()).not.toContain('k9-x7q');
  expect(followed).toEqual(readJournal(rig.home, run).map(({ type }) => type));
});
