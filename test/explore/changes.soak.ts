import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportRun } from '../../src/scripts/export/export-run.ts';
import { tempDir } from '../support/cli.ts';
import { says } from '../support/prompts.ts';
import { exploreRig } from './rig.ts';

const { club, rig, explore } = exploreRig();
const feeOf = (name, fee = '22.50') => [
  `Set the fee of ${name} to ${fee}.`,
  `update(kind="member", name="${name}", set={"fee": "${fee}"})`,
];
const failure = (words) => ({ status: 'failed', answer: expect.stringContaining(words), changes: [] });

test('a change goes to the record of that very name, by the button that only saves, and is read back', async () => {
  const result = await explore(...feeOf('Ann Lee'));
  expect(result).toMatchObject({ status: 'done', changes: [[7, { name: 'Ann Lee', fee: '22.50' }]] });
  expect(result.changes[0][1].drop).toBeUndefined();
  expect(result.evidence.sent.filter(({ method }) => method !== 'GET')).toMatchObject([
    { method: 'POST', url: `${rig.site.origin}/members/7/edit`, status: 303 },
  ]);
  expect(result.evidence.seen).toMatchObject([{ text: 'Fee 22.50' }]);
});

test.each([
  ['found by a search', 1],
  ['known from the site map', 2],
])("a run's script takes a record that was %s as a parameter, and so serves another", async (_, runs) => {
  const memory = `retraced-${runs}`;
  let result;
  for (let run = 0; run < runs; run++) result = await explore(...feeOf('Bo Ekman', `2${run}.50`), { memory });
  const script = exportRun(result.events);
  expect(script).toContain('# task: Set the fee of {{ name }} to {{ fee }}.');
  const path = join(tempDir({ 'fee.py': script }), 'fee.py');
  const replay = (name) =>
    rig.errand.replay(path, { values: { name, fee: '7.00' }, heal: false, scriptWait: 0.5 }).result;
  const other = await replay('Ann Lee');
  expect(other.status, `${other.answer}\n${script}`).toBe('done');
  expect((await replay('Bo Ek')).status).toBe('failed');
  expect(club.members.filter(({ fee }) => fee === '7.00').map(({ name }) => name)).toEqual(['Ann Lee']);
});

test.each([
  ['is only the start of a name', feeOf('Bo Ek'), 'Could not find "Bo Ek"'],
  ['fits two records', feeOf('Cy Dunn'), 'fits more than one'],
  ['has a value that the field cuts short', feeOf('Di Roy', '1250.75'), 'Fee'],
  [
    'lacks a value that the form needs',
    ['Add a member called Flo Park.', 'create(kind="member", set={"name": "Flo Park"})'],
    'also needs "Email"',
  ],
  ['has a part that was not read', [`${feeOf('Di Roy')[0]} Then delete Ed Voss.`, feeOf('Di Roy')[1]], '"Ed Voss"'],
  [
    'is for many records',
    ['Set the fee of every member to 9.', 'update(kind="member", set={"fee": "9"})'],
    'every member',
  ],
  ['is for everything', ['Make everything lapsed.', 'update(kind="member", set={"status": "lapsed"})'], 'everything'],
  ['names no record', ['Set the fee to 9.', 'update(kind="member", set={"fee": "9"})'], 'Could not find a form'],
  [
    'removes a part of a record',
    ['Remove the label junior from Di Roy.', 'delete(kind="member", name="Di Roy")'],
    'what is to be deleted',
  ],
])('nothing is sent for a task that %s', async (_, [task, reading], words) => {
  expect(await explore(task, reading)).toMatchObject(failure(words));
  expect(club.posts).toEqual([]);
});

test.each([
  [500, 'was answered with 500'],
  ['refused', 'The books are closed.'],
  ['ignored', 'does not hold "22.50"'],
])('a save that goes wrong (%s) is not done, and is not sent again', async (fault, words) => {
  club.fault = fault;
  expect(await explore(...feeOf('Di Roy'))).toMatchObject(failure(words));
  expect(club.posts).toHaveLength(1);
});

test('a reading that swaps the record and the value is mended', async () => {
  const result = await explore(feeOf('Di Roy')[0], 'update(kind="member", name="22.50", set={"fee": "Di Roy"})');
  expect(result).toMatchObject({ status: 'done', changes: [[5, { name: 'Di Roy', fee: '22.50' }]] });
});

test('a form for a new record is filled as a whole', async () => {
  const task = 'Add a member called Flo Park, with the address flo@club.test, as lapsed.';
  const reading = 'create(kind="member", set={"name": "Flo Park", "address": "flo@club.test", "status": "lapsed"})';
  const changes = [[100, { name: 'Flo Park', email: 'flo@club.test', status: 'lapsed' }]];
  expect(await explore(task, reading)).toMatchObject({ status: 'done', changes });
});

const DEEDS = [
  ['Reply "Thanks" to Di Roy.', 'comment(kind="member", name="Di Roy", text="Thanks")', { notes: ['Thanks'] }],
  ['Mute Di Roy.', 'press(kind="member", name="Di Roy", button="Mute")', { muted: true }],
  ['Delete the member Di Roy.', 'delete(kind="member", name="Di Roy")', undefined],
];

test.each(DEEDS)('%s is done only once the site shows it', async (task, reading, record) => {
  club.fault = 'ignored';
  expect(await explore(task, reading)).toMatchObject(failure('does not show that it took effect'));
  club.fault = undefined;
  expect(await explore(task, reading)).toMatchObject({ status: 'done', changes: [[5, record]] });
});

test("the user's note and guards hold", async () => {
  const [task, reading] = DEEDS[2];
  expect(await explore(task, reading, { note: 'Never archive or delete a record.' })).toMatchObject(failure('forbid'));
  const user = { confirm: async () => false };
  expect(await explore(...feeOf('Di Roy'), { confirmSubmit: true, user })).toMatchObject(
    failure(says('errors/user-declined')),
  );
  expect(club.posts).toEqual([]);
});
