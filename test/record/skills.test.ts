import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createErrand, scriptedModel } from 'errand-agent';
import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { cleanEnv, errand as command, tempDir } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';
import { serveStaff } from './staff.ts';

vi.setConfig({ testTimeout: 120_000 });

const { origin, otherOrigin, posts, script } = await serveStaff();
const [home, cwd] = [tempDir(), tempDir({ 'deactivate.py': script() })];
const notices = [];
const reporter = { notice: (text) => notices.push(text), progress() {} };
const errand = createErrand({
  home,
  cwd,
  env: cleanEnv({ ERRAND_HOME: home }),
  url: origin,
  reporter,
  scriptWait: 0.2,
});
afterAll(() => errand.close());

beforeEach(async () => {
  posts.splice(0);
  for (const { name, path } of await errand.scripts.list())
    if (path.startsWith(home)) await errand.scripts.remove(name);
  await errand.scripts.keep('deactivate.py');
});

/** Runs a task with a model that gives these replies about skills, and gives up as the agent. */
async function ask(task, replies = [], options = {}, runner = errand) {
  const roles = [];
  const model = scriptedModel(() => action('fail("By the agent")'));
  const onEvent = (event) => event.type === 'asked' && roles.push(event.role);
  const skill = scriptedModel(() => replies.shift() ?? 'None');
  const result = await runner.run(task, { model, modelFor: { skill }, onEvent, ...options });
  return { ...result, roles };
}

const BY_AGENT = { status: 'failed', answer: 'By the agent' };

test("a task in the script's own words is played with no model, and the command says which script it uses", async () => {
  const ran = await command(['run', 'deactivate Ann Lee.', '--model', 'openai:none', '--json'], {
    env: { ERRAND_HOME: home },
  });
  expect(JSON.parse(ran.stdout)).toMatchObject({ status: 'done', skill: 'deactivate', answer: 'Ann Lee' });
  expect(ran.stderr).toContain('Using the kept script "deactivate" with name = "Ann Lee".');
  expect(posts).toEqual(['Ann Lee']);
});

test('in other words, the model fills the parameters, and its three calls are journalled and counted', async () => {
  const result = await ask('Switch off the login of ann lee', ['Deactivate "Ann Lee"', 'same', 'no']);
  expect(result).toMatchObject({ status: 'done', skill: 'deactivate', roles: ['skill', 'skill', 'skill'] });
  expect(result.usage.inputTokens).toBeGreaterThan(0);
  expect(posts).toEqual(['ann lee']);
});

test("a code is taken without the 's that follows it", async () => {
  writeFileSync(
    join(cwd, 'code.py'),
    `# task: Get the balance of {{ code }}\n# url: ${origin}/\ncode = "AC-1"\ndone(code)`,
  );
  await errand.scripts.keep('code.py');
  const result = await ask("Tell me AC-27's balance", [`Get the balance of "AC-27's"`, 'same', 'no']);
  expect(result).toMatchObject({ skill: 'code', answer: 'AC-27' });
});

test('a figure is taken without its unit, and not for another kind of thing', async () => {
  const header = `# task: Log {{ hours }} hours on ticket {{ ticket }}\n# url: ${origin}/`;
  writeFileSync(join(cwd, 'log.py'), `${header}\nhours = "3"\nticket = "1"\ndone(hours)`);
  await errand.scripts.keep('log.py');
  const replies = () => ['Log "6 hours" hours on ticket "7"', 'same', 'no'];
  expect(await ask('Book 6 hours to ticket 7', replies())).toMatchObject({ skill: 'log', answer: '6' });
  expect(await ask('Log 6 hours on invoice 7', replies())).toMatchObject(BY_AGENT);
});

test('a reason may be negative, a look-up may ask when, and a value is taken without the word for its kind', async () => {
  const kept = { name: 'Rename the {{ n }} team', end: 'Show the end date of {{ n }}' };
  for (const [name, task] of Object.entries(kept)) {
    writeFileSync(join(cwd, `${name}.py`), `# task: ${task}\n# url: ${origin}/\nn = "Blue"\ndone(n)`);
    await errand.scripts.keep(`${name}.py`);
  }
  for (const [task, reply, skill, answer] of [
    ["Ann Lee doesn't work here, so lock her out", 'Deactivate "Ann Lee"', 'deactivate', 'Ann Lee'],
    ['When does Red end?', 'Show the end date of "Red"', 'end', 'Red'],
    ["Change the Red team's title", `Rename the "Red team's" team`, 'name', 'Red'],
    ['Change the name of the Red team', 'Rename the "Red team" team', 'name', 'Red'],
  ])
    expect(await ask(task, [reply, 'same', 'no'])).toMatchObject({ skill, answer });
});

test('a change by a figure is not one to it, and a look-up serves no change or question of yes or no', async () => {
  for (const [name, task] of Object.entries({ set: 'Set the fee to {{ n }}', get: 'Get the fee of room {{ n }}' })) {
    writeFileSync(join(cwd, `${name}.py`), `# task: ${task}\n# url: ${origin}/\nn = "1"\ndone(n)`);
    await errand.scripts.keep(`${name}.py`);
  }
  const skillFor = async (task, reply) => (await ask(task, [reply, 'same', 'no'])).skill;
  expect(await skillFor('Can you put our fee up to 7?', 'Set the fee to "7"')).toBe('set');
  expect(await skillFor('Put our fee up by 7', 'Set the fee to "7"')).toBeUndefined();
  expect(await skillFor('What does room 7 cost?', 'Get the fee of room "7"')).toBe('get');
  for (const task of ['Clear what room 7 costs', 'Does room 7 have a fee?'])
    expect(await skillFor(task, 'Get the fee of room "7"')).toBeUndefined();
});

test.each([
  ['an opposite', 'Reactivate Ann Lee'],
  ['a negation', 'Do not deactivate Ann Lee'],
  ['a condition', 'Deactivate Ann Lee if she has left'],
  ['a second job', 'Deactivate Ann Lee, then tell her'],
  ['a second job with no value', 'Deactivate Ann Lee and tell her'],
  ['a second sentence', 'Deactivate Ann Lee. Tell her boss.'],
  ['another operation', 'Archive Ann Lee'],
  ['another verb alone', 'Warn Ann Lee'],
  ['a deletion', 'Delete Ann Lee'],
  ['a second person', 'Deactivate Ann Lee and Tom Berg'],
  ['a longer name', 'Please deactivate Ann Lee Jones'],
  ['a value that is not in the task', 'Please deactivate Ann Leeson'],
  ['a question', 'Has Ann Lee been deactivated'],
  ['a question for a fact', 'Could you tell me who switched off Ann Lee'],
  ['a question mark alone', 'Ann Lee deactivated yet?'],
  ['another verb for the job as a thing', 'Review the deactivation of Ann Lee'],
  ['an added detail', 'Deactivate the badge of Ann Lee'],
  ['another site in the task', 'Deactivate Ann Lee on crm.example.org'],
])('%s goes to the agent, even if the model takes it for the job', async (_what, task) => {
  expect(await ask(task, ['Deactivate "Ann Lee"', 'same', 'no'])).toMatchObject(BY_AGENT);
  expect(posts).toEqual([]);
});

test("a pick that fails the model's second or third look, or that it cannot put in form, goes to the agent", async () => {
  expect(await ask('Give Ann Lee a raise', ['Deactivate "Ann Lee"', 'different'])).toMatchObject(BY_AGENT);
  expect(await ask('Disable Ann Lee', ['Deactivate "Ann Lee"', 'same', 'yes'])).toMatchObject(BY_AGENT);
  expect(await ask('Disable Ann Lee', ['I would deactivate her.'])).toMatchObject({
    ...BY_AGENT,
    roles: ['skill', 'agent'],
  });
  expect(posts).toEqual([]);
});

test('another site, another project on the site, a note, --no-skills or no kept script cost no model call', async () => {
  const untouched = { ...BY_AGENT, roles: ['agent'] };
  const task = 'Deactivate Ann Lee';
  for (const options of [{ url: otherOrigin }, { skills: false }, { note: 'Never the boss.' }])
    expect(await ask(task, [], options)).toMatchObject(untouched);
  writeFileSync(join(cwd, 'deep.py'), script('/teams/red'));
  await errand.scripts.keep('deep.py', { name: 'deactivate', replace: true });
  expect(await ask(task, [], { url: `${origin}/teams/blue` })).toMatchObject(untouched);
  expect(await ask(task, [], { url: `${origin}/teams` })).toMatchObject({ skill: 'deactivate' });
  await errand.scripts.remove('deactivate');
  expect(await ask(task)).toMatchObject(untouched);
  expect(posts).toEqual(['Ann Lee']);
});

test('two scripts that fit are none', async () => {
  await errand.scripts.keep('deactivate.py', { name: 'twin' });
  expect(await ask('Deactivate Ann Lee')).toMatchObject(BY_AGENT);
});

test("a skill is held to the run's guards, and one that fails is not followed by the agent", async () => {
  const held = await ask('Deactivate Ann Lee', [], { readOnly: true });
  expect([held.status, posts]).toEqual(['failed', []]);
  const fallbackModel = scriptedModel([]);
  const failed = await ask('Deactivate Bad Luck', [], { fallbackModel });
  expect(failed).toMatchObject({ status: 'failed', cause: 'script', skill: 'deactivate', roles: [] });
  expect([posts, fallbackModel.requests]).toEqual([['Bad Luck'], []]);
});

test('an open workspace uses the skills of the site that it is on', async () => {
  const workspace = await errand.open({ url: otherOrigin });
  expect(await ask('Deactivate Ann Lee', [], {}, workspace)).toMatchObject(BY_AGENT);
  await workspace.act(`navigate("${origin}/help")`);
  expect(await ask('Deactivate Ann Lee', [], {}, workspace)).toMatchObject({ status: 'done', skill: 'deactivate' });
  await workspace.close();
});

test('a run is kept by its id, with a task in words, and nothing is replaced unasked', async () => {
  const { run } = await errand.replay('deactivate.py').result;
  const env = { ERRAND_HOME: home };
  const kept = await command(['scripts', 'keep', run, '--task', 'Lock out Maya Lind'], { env });
  expect(kept.stdout).toContain('Lock out {{ name }}');
  expect(readFileSync(join(home, 'skills', 'lock-out.py'), 'utf8')).toMatch(/^# errand-script: 1\n/);
  await expect(errand.scripts.keep(run, { name: 'lock-out' })).rejects.toThrow('--replace');
  await expect(errand.scripts.keep(run, { name: '../up' })).rejects.toThrow('cannot name a skill');
  await expect(errand.scripts.keep(run, { task: 'Lock {{ nmae }}' })).rejects.toThrow('no parameter "nmae"');
  await expect(errand.scripts.remove('lockout')).rejects.toThrow('"lock-out"');
  writeFileSync(join(cwd, 'bare.py'), 'back()');
  await expect(errand.scripts.keep('bare.py')).rejects.toThrow('it has no task');
  writeFileSync(join(home, 'skills', 'newer.py'), `# errand-script: 99\n${script()}`);
  expect((await errand.scripts.list()).map(({ name }) => name)).toEqual(['deactivate', 'lock-out']);
  expect(notices.at(-1)).toContain('newer.py');
});

test("a project's skills count only while it is trusted as it is", async () => {
  const path = join(cwd, '.errand', 'skills', 'dismiss.py');
  mkdirSync(join(path, '..'), { recursive: true });
  writeFileSync(path, script('/', 'Dismiss {{ name }}'));
  expect(await ask('Dismiss Ann Lee')).toMatchObject(BY_AGENT);
  expect(notices.join()).toContain('errand trust');
  expect((await command(['trust'], { cwd, env: { ERRAND_HOME: home } })).stdout).toContain('skills/dismiss.py');
  expect(await ask('Dismiss Ann Lee')).toMatchObject({ skill: 'dismiss' });
  writeFileSync(path, `${script('/', 'Dismiss {{ name }}')}# Changed\n`);
  expect(await ask('Dismiss Ann Lee')).toMatchObject(BY_AGENT);
});
