import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { commandOf, descendants } from '../../bench/fleet/processes.js';
import { tempDir } from '../support/cli.ts';
import { action, mockModel } from '../support/mock-model.ts';
import { startPostgres } from '../support/postgres.js';
import { openClub } from './club.ts';
import { never, until } from './rig.ts';

const ROWS = 'name\nAda\nBob\nCy\n';

/** Ends the tabs of a command that the test started. The request is never answered. */
function crashTabs({ child }) {
  for (const pid of descendants(child.pid))
    if (commandOf(pid).includes('--type=renderer')) process.kill(pid, 'SIGKILL');
  return never();
}

test('a tab that crashes after its form arrived may have taken effect, and is left alone', async () => {
  const club = await openClub(ROWS, { isPublic: true });
  const batch = club.startBatch();
  club.answer = (name) => name === 'Bob' && crashTabs(batch);
  expect(JSON.parse((await batch.ended).stdout)).toMatchObject({ done: 2, mayHaveActed: [3] });
  expect(await club.batch(['--retry'])).toMatchObject({ code: 1, done: 2, mayHaveActed: [3] });
  expect(club.booked).toEqual(['Ada', 'Bob', 'Cy']);
});

test('a row that a kill cut off after its form arrived is left alone', async () => {
  const club = await openClub(ROWS, { isPublic: true });
  const batch = club.startBatch();
  club.answer = (name) => name === 'Ada' && batch.child.kill('SIGKILL') && never();
  await batch.ended;
  for (const _ of [1, 2]) expect(await club.batch(['--retry'])).toMatchObject({ done: 2, mayHaveActed: [2] });
  expect(club.booked).toEqual(['Ada', 'Bob', 'Cy']);
});

test("an agent's rows are judged alike: one that sent is left alone, and being signed out stops the batch", async () => {
  const club = await openClub(ROWS);
  club.lasts = 1;
  const model = await mockModel((prompt) => {
    const name = /«(.*?)»/.exec(prompt)[1];
    const isAtForm = prompt.slice(prompt.lastIndexOf('Page: ')).startsWith('Page: Book');
    return isAtForm
      ? action(`type(control("textbox", "Name"), "${name}")`, 'click(control("button", "Book"))')
      : action('fail("No")');
  });
  const args = ['--task', 'Book for «{{ name }}»', '--url', club.origin, '--as', 'club', '--retry', ...model.args];
  await club.start(['replay', 'sign-in.py', '--save-as', 'club']).ended;
  expect(await club.batch(args)).toMatchObject({ code: 2, stderr: expect.stringContaining('signed out') });
  club.lasts = 9;
  expect(await club.batch([...args, '--sign-in', 'sign-in.py']).finally(model.close)).toMatchObject({
    mayHaveActed: [2, 3, 4],
  });
  expect(club.booked).toEqual(['Ada', 'Bob', 'Cy']);
});

test('a batch whose sign-in is spent stops with no row failed, and goes on once it is renewed', async () => {
  const club = await openClub(ROWS);
  const signIn = () => club.start(['replay', 'sign-in.py', '--save-as', 'club']).ended;
  club.lasts = 1;
  await signIn();
  const stopped = await club.batch(['--as', 'club']);
  expect(stopped).toMatchObject({ code: 2, stderr: expect.stringContaining('signed out') });
  expect(stopped.stderr).not.toMatch(/Row \d/);
  club.lasts = 9;
  await signIn();
  expect(await club.batch(['--as', 'club'])).toMatchObject({ code: 0, done: 3, skipped: 1 });
  expect(club.booked).toEqual(['Ada', 'Bob', 'Cy']);
});

test('rows side by side sign in once between them, and a wrong password is tried once', async () => {
  const club = await openClub(ROWS);
  const args = ['--sign-in', 'sign-in.py', '--concurrency', '3', '--script-wait', '1'];
  const wrong = await club.batch(args, { ERRAND_SECRET_CLUB: 'not-the-Password-1' });
  expect(wrong).toMatchObject({ code: 2, stderr: expect.stringContaining('did not sign in') });
  expect(readdirSync(`${club.home}/runs`)).toHaveLength(1);
  expect(await club.batch(args)).toMatchObject({ code: 0, done: 3 });
  expect(club.sessions.size).toBe(1);
});

describe('in a fleet', () => {
  let postgres;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres.close());

  const KEY = { ERRAND_QUEUE_KEY: 'a-key-that-the-fleet-shares' };
  const startWorker = (club, env, home = tempDir()) =>
    club.start(['worker', '--queue', postgres.url, '--concurrency', '1'], { ERRAND_HOME: home, ...env });

  test('workers get the sign-in, and the database never has it in clear', async () => {
    const club = await openClub(ROWS);
    await club.start(['replay', 'sign-in.py', '--save-as', 'club']).ended;
    const args = ['--queue', postgres.url, '--as', 'club'];
    const stranger = startWorker(club, { ERRAND_QUEUE_KEY: 'the-key-of-another-fleet' });
    expect(await club.batch(args, KEY)).toMatchObject({ code: 2, stderr: expect.stringContaining('cannot be opened') });
    stranger.child.kill('SIGTERM');
    await stranger.ended;

    let stored = '';
    club.answer = async () => {
      for (const table of ['batches', 'rows', 'journals'])
        stored += JSON.stringify(await postgres.query(`TABLE errand.${table}`));
    };
    const home = tempDir();
    startWorker(club, KEY, home);
    expect(await club.batch(args, KEY)).toMatchObject({ code: 0, done: 3 });
    expect(stored).toContain('Book');
    expect(stored).not.toContain([...club.sessions.keys()][0]);
    expect(readdirSync(home)).not.toContain('sign-ins');
  });

  test('a worker signs in again, and a row whose tab crashed is left alone by --retry', async () => {
    const club = await openClub(ROWS);
    club.lasts = 1;
    const worker = startWorker(club);
    club.answer = (name) => name === 'Bob' && crashTabs(worker);
    const args = ['--queue', postgres.url, '--sign-in', 'sign-in.py', '--retry'];
    for (const _ of [1, 2]) expect(await club.batch(args)).toMatchObject({ done: 2, mayHaveActed: [3] });
    await until(() => expect(club.booked.toSorted()).toEqual(['Ada', 'Bob', 'Cy']));
  });
});
