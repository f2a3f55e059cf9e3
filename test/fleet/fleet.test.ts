import { expect, onTestFinished, test } from 'vitest';
import { openShop } from '../batch/rig.ts';
import { tempDir } from '../support/cli.ts';
import { startPostgres } from '../support/postgres.js';

test('a worker with a home of its own does a batch through PostgreSQL, and results and journals come back', async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.close);
  const shop = await openShop({ 'rows.csv': 'name\nAda\nBob\n' });
  // Hosts such as Neon hand out addresses with options, which must not replace the queue's own.
  const queue = ['--queue', `${postgres.url}?options=-c%20statement_timeout%3D90s`];
  const elsewhere = { cwd: tempDir(), env: { ERRAND_HOME: tempDir() } };
  const worker = shop.start(['worker', ...queue, '--base-url', shop.model.baseUrl], elsewhere);

  expect(await shop.batch(queue).ended).toMatchObject({ code: 0 });
  expect(shop.answers()).toEqual(['No. Ada.', 'No. Bob.']);
  expect(shop.orders.sort()).toEqual(['Ada', 'Bob']);
  const listed = JSON.parse((await shop.start(['runs', 'list', '--json']).ended).stdout);
  expect(new Set(listed.map(({ run }) => run))).toEqual(new Set(shop.results().map(({ run }) => run)));
  expect(await postgres.query('SELECT * FROM errand.batches')).toEqual([]);

  worker.child.kill('SIGTERM');
  expect(await worker.ended).toMatchObject({ code: 0 });
}, 180_000);
