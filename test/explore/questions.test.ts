import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { scriptedModel } from 'errand-agent';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitSignIn } from '../../src/extensions/small-models/explore/sign-in.ts';
import { TaskReading } from '../../src/extensions/small-models/guide/task-reading.ts';
import { parseWordLists } from '../../src/extensions/small-models/guide/word-lists.ts';
import { errand } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';
import { exploreRig } from './rig.ts';

const { club, rig, explore } = exploreRig();
const emailOf = (name) => [`What is the email of ${name}?`, `get(kind="member", name="${name}", field="email")`];

test('an answer is quoted from the page of the very record, after one model call', async () => {
  const result = await explore(...emailOf('Ann Lee'));
  expect(result).toMatchObject({ status: 'done', answer: 'm7@club.test' });
  expect(club.posts).toEqual([]);
  expect(result.evidence.seen).toMatchObject([{ url: `${rig.site.origin}/members/7`, text: 'Email: m7@club.test' }]);
  expect(result.prompts).toHaveLength(1);
});

test("a message from the user during the explorer's last step holds back its done", async () => {
  const [task, reading] = emailOf('Ann Lee');
  const scripted = scriptedModel([reading, action('fail("heard")')]);
  const model = { ...scripted, generate: async (asked) => ({ ...(await scripted.generate(asked)), confidence: 1 }) };
  const started = rig.errand.start(task, {
    url: rig.site.origin,
    model: { ...model, constrained: true },
    profile: ['small'],
    embeddings: 'none',
    onEvent(event) {
      if (event.type === 'visited' && event.location.endsWith('/members/7')) started.steer('I meant her phone.');
    },
  });
  expect((await started.result).status).not.toBe('done');
  expect(JSON.stringify(scripted.requests.at(-1).messages)).toContain('I meant her phone.');
});

test('a record that is not there ends failed, with what was looked for and the nearest', async () => {
  const result = await explore(...emailOf('Bo Ek'));
  expect(result.status).toBe('failed');
  expect(result.cause).toBeUndefined();
  expect(result.answer).toMatch(/Could not find "Bo Ek"\. Looked at \d+ pages, and searched the site for "Bo Ek"/);
});

test('a line is an answer only if the model takes it, and with confidence', async () => {
  const [task, reading] = ['When was the club founded?', 'get(kind="page", field="founded")'];
  const line = 'The club was founded in 1921.';
  expect(await explore(task, [reading, line])).toMatchObject({ status: 'done', answer: line });
  expect((await explore(task, [reading, '-'])).status).toBe('failed');
  const unsure = await explore(task, [reading, line], { confidence: 0.3 });
  expect(unsure).toMatchObject({ status: 'failed', answer: expect.stringContaining(`The nearest line was "${line}"`) });
});

test.each([
  ['How many members are lapsed?', ['count(kind="member", where="lapsed")'], '3'],
  ['What is the total fee of the lapsed members?', ['sum(kind="member", where="lapsed", field="fee")'], '77.60'],
  ['Which member has the lowest fee?', ['get(kind="member", field="name")', 'Fee'], 'Ed Voss | Fee: 8.00'],
])('code works out a figure over every page of a list: %s', async (task, replies, answer) => {
  expect(await explore(task, replies)).toMatchObject({ status: 'done', answer });
});

test('a condition that was not read is never left out of a count', async () => {
  const result = await explore('How many lapsed members joined in spring?', 'count(kind="member", where="lapsed")');
  expect(result).toMatchObject({ status: 'failed', answer: expect.stringContaining('"joined"') });
});

test('a sign-in is done by code, and its password reaches no prompt', async () => {
  const [question, reading] = emailOf('Di Roy');
  club.locked = true;
  const refused = await explore(`Sign in as jo with the password wrong-1. ${question}`, reading);
  expect(refused).toMatchObject({ status: 'failed', answer: expect.stringContaining('Signing in as jo did not work') });
  const result = await explore(`Sign in as jo with the password knight-f3. ${question}`, reading);
  expect(result).toMatchObject({ status: 'done', answer: 'm5@club.test' });
  expect(result.prompts.join()).not.toContain('knight');
});

test('any user name and password are taken out of a task whole', () => {
  const words = new TaskReading('', parseWordLists('signing_in: log_in sign_in\npassword: password'));
  const value = fc.stringMatching(/^[A-Z0-9][\w.@$*+-]{0,12}[a-z0-9]$/);
  const wording = fc.constantFrom(
    (user, password) => `Log in as ${user} with the password ${password} and find it.`,
    (user, password) => `Sign in as ${user} (password ${password}), then find it.`,
    (user, password) => `Please sign in using "${user}" and password "${password}". find it.`,
  );
  const property = fc.property(value, value, wording, (user, password, worded) => {
    const { credentials, rest } = splitSignIn(worded(user, password), words);
    expect(credentials).toEqual({ user, password });
    expect(rest).toMatch(/^(Please )?find it\.$/);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a site's pages are remembered for the next task, until they are forgotten", async () => {
  const task = ['How many seats has the Long Hall?', 'get(kind="room", name="Long Hall", field="seats")'];
  const kept = { memory: 'club', freezeMemory: false };
  const [first, second] = [await explore(...task, kept), await explore(...task, kept)];
  expect([first.answer, second.answer]).toEqual(['24', '24']);
  expect(first.visited.length).toBeGreaterThan(1);
  expect(second.visited).toEqual([`${rig.site.origin}/rooms/1`]);
  await errand(['memory', 'forget', '--all', '--memory', 'club'], { env: { ERRAND_HOME: rig.home } });
  expect((await explore(...task, { memory: 'club' })).visited).toEqual(first.visited);
  expect(existsSync(join(rig.home, 'memory/club/sites'))).toBe(false);
});

test('a fallback model takes over where the search gives up', async () => {
  const fallbackModel = scriptedModel([action('fail("No such member.")')]);
  const result = await explore(...emailOf('Bo Ek'), { fallbackModel });
  expect(result.answer).toBe('No such member.');
  expect(result.events.find(({ type }) => type === 'switched').why).toBe('unsure');
});
