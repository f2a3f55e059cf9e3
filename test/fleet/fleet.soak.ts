import { afterAll, beforeAll, expect, test } from 'vitest';
import { never, openShop, until } from '../batch/rig.ts';
import { tempDir } from '../support/cli.ts';
import { startPostgres } from '../support/postgres.js';
import { nameIn, orderReply } from '../support/shop.js';

let postgres;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres.close());

/** As on another machine: with a home and a folder of its own. */
function startWorker(shop, args = [], env = {}) {
  const flags = ['--queue', postgres.url, '--base-url', shop.model.baseUrl, '--lease', '1', '--concurrency', '1'];
  return shop.start(['worker', ...flags, ...args], { cwd: tempDir(), env: { ERRAND_HOME: tempDir(), ...env } });
}

const submit = (shop, args = [], options = {}) => shop.batch(['--queue', postgres.url, ...args], options);

function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

test("a dead worker's row is resumed by another; prompts travel, and secrets do not", async () => {
  const shop = await openShop({ 'rows.csv': 'name\nAda\nBob\n', '.errand/prompts/behaviour.md': 'Prefer blue mugs.' });
  shop.ordered = (name) => name === 'Ada' && never();
  const env = { ERRAND_SECRET_PIN: 'xq7-Tr0ub4dor', ERRAND_API_KEY: 'key-of-the-sender' };
  const doomed = startWorker(shop);
  const batch = submit(shop, ['--note', 'Be quick.'], { env });
  await until(() => expect(shop.orders).toEqual(['Ada']));
  const stored = JSON.stringify(
    await postgres.query('SELECT * FROM errand.batches, errand.journals, errand_queue.job'),
  );
  expect(stored).toContain('Prefer blue mugs.');
  expect(stored).not.toMatch(/Tr0ub4dor|key-of-the-sender/);
  doomed.child.kill('SIGKILL');
  startWorker(shop);

  expect(await batch.ended).toMatchObject({ code: 0 });
  expect(shop.answers()).toEqual(['Perhaps sent', 'No. Bob.']);
  expect(shop.orders).toEqual(['Ada', 'Bob']);
  for (const prompt of shop.model.prompts) expect(prompt).toMatch(/Prefer blue mugs\..*Be quick\./s);
  const shown = await shop.start(['runs', 'show', shop.results()[0].run, '--step', '2']).ended;
  expect(shown.stdout).toContain('may or may not have taken effect');
  expect(await postgres.query('SELECT * FROM errand.batches')).toEqual([]);

  const leaky = await submit(shop, ['--fresh', '--task', 'Enter xq7-Tr0ub4dor for {{ name }}'], { env }).ended;
  expect(leaky).toMatchObject({ code: 2, stderr: expect.stringContaining('holds the value of a secret') });
});

test('a row that finishes during an outage is kept, and a frozen worker that wakes sends nothing', async () => {
  const shop = await openShop({ 'rows.csv': 'name\nAda\nBob\n' });
  const frozen = startWorker(shop);
  const crashed = gate();
  let spare;
  shop.reply = async (prompt) => {
    if (nameIn(prompt) === 'Ada' && prompt.includes('Page: Thanks')) await postgres.crash().then(crashed.open);
    if (nameIn(prompt) === 'Bob' && !spare) {
      await until(async () => expect(JSON.stringify(await postgres.query('TABLE errand.journals'))).toContain('Bob'));
      frozen.child.kill('SIGSTOP');
      spare = startWorker(shop);
    }
    return orderReply(prompt);
  };
  const batch = submit(shop);
  await crashed.opened;
  for (const { output } of [frozen, batch]) await until(() => expect(output.stderr).toContain('Trying again'));
  await postgres.start();

  expect(await batch.ended).toMatchObject({ code: 0, stderr: expect.stringContaining('The queue is back.') });
  frozen.child.kill('SIGCONT');
  frozen.child.kill('SIGTERM');
  expect(await frozen.ended).toMatchObject({ code: 0 });
  expect(shop.answers()).toEqual(['No. Ada.', 'No. Bob.']);
  expect(shop.orders).toEqual(['Ada', 'Bob']);
});

test('SIGTERM lets a row end, takes no other, and hands back one that lasts; the batch goes on with no queue', async () => {
  const shop = await openShop({ 'rows.csv': 'name\nAda\nSlow\nCy\n' });
  const worker = startWorker(shop, ['--concurrency', '2', '--drain', '3', '--lease', '30']);
  const stopping = gate();
  shop.reply = async (prompt) => {
    if (prompt.includes('Page: Thanks')) await (nameIn(prompt) === 'Slow' ? never() : stopping.opened);
    return orderReply(prompt);
  };
  const batch = submit(shop);
  await until(() => expect(shop.model.prompts).toHaveLength(4));
  worker.child.kill('SIGTERM');
  await until(() => expect(worker.output.stderr).toContain('2 rows under way'));
  stopping.open();
  expect(await worker.ended).toMatchObject({ code: 0 });
  batch.child.kill('SIGINT');
  expect(await batch.ended).toMatchObject({ code: 130 });
  expect(shop.answers()).toEqual(['No. Ada.']);

  shop.reply = orderReply;
  expect(await shop.batch().ended).toMatchObject({ code: 0 });
  expect(shop.answers()).toEqual(['No. Ada.', 'No. Slow.', 'No. Cy.']);
  expect(shop.orders.sort()).toEqual(['Ada', 'Cy', 'Slow']);
});

test("the budget and the rate are shared, and a worker's missing key stops the batch", async () => {
  const shop = await openShop({ 'rows.csv': 'name\nAda\nBob\nCy\n' });
  startWorker(shop, ['--concurrency', '3']);
  // A token of output costs a dollar, so the first reply spends the budget while the other rows wait for their turns.
  const stopped = await submit(shop, ['--price', '0,1000000', '--budget', '1', '--model-rate', '1']).ended;
  expect(stopped).toMatchObject({ code: 1, stderr: expect.stringContaining('Stopped at the budget of $1.') });
  expect(shop.model.prompts).toHaveLength(1);

  const keyless = await submit(shop, ['--model', 'anthropic:any']).ended;
  expect(keyless).toMatchObject({ code: 2, stderr: expect.stringMatching(/The worker on .* ANTHROPIC_API_KEY/) });
  expect(shop.answers()).toEqual([]);
});

test('a queue that cannot be used is named, without its password', async () => {
  const shop = await openShop({ 'rows.csv': 'name\nAda\n' });
  const address = postgres.url.replace('errand@', 'errand:hunter2@').replace(/postgres$/, 'absent');
  const { code, stderr } = await submit(shop, ['--queue', address]).ended;
  expect({ code, stderr }).toMatchObject({ code: 2, stderr: expect.stringContaining('"absent" does not exist') });
  expect(stderr).not.toContain('hunter2');
});
