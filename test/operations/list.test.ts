import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { errand, tempDir } from '../support/cli.ts';

const journal = (run, time) => [
  `runs/${run}/journal.jsonl`,
  `${JSON.stringify({ type: 'started', run, task: 'Look', model: 'none', at: Date.parse(time), step: 0 })}\n`,
];

test('the newest runs are listed without a look at older ones', async () => {
  const runs = [
    journal('20270102-080000-ffffff', '2027-01-02T08:00:00.100Z'),
    journal('20270102-080000-000000', '2027-01-02T08:00:00.900Z'),
    journal('by-hand', '2027-01-02T09:00:00Z'),
    journal('20270103-080000-aaaaaa', '2027-01-03T08:00:00Z'),
  ];
  const home = tempDir(Object.fromEntries(runs));
  // To read this journal is an error.
  mkdirSync(join(home, 'runs', '20270101-080000-bbbbbb', 'journal.jsonl'), { recursive: true });
  const list = (limit) => errand(['runs', 'list', '--json', '--limit', limit], { env: { ERRAND_HOME: home } });
  expect(JSON.parse((await list('3')).stdout).map(({ run }) => run)).toEqual([
    '20270103-080000-aaaaaa',
    'by-hand',
    '20270102-080000-000000',
  ]);
  expect((await list('5')).code).not.toBe(0);
});
