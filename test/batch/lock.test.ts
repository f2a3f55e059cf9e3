import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { action } from '../support/mock-model.ts';
import { never, openShop, until } from './rig.ts';

test('a frozen batch keeps its output however long it sleeps, and a killed one frees it at once', async () => {
  const shop = await openShop({ 'rows.csv': 'name\nAda\n' });
  shop.reply = never;
  const holder = shop.batch();
  await until(() => expect(shop.model.prompts).toHaveLength(1));
  shop.reply = () => action('done("ok")');
  const statuses = async () => {
    const { stdout } = await shop.start(['runs', 'list', '--json']).ended;
    return JSON.parse(stdout).map(({ status }) => status);
  };

  // As when a laptop's lid is shut for an hour.
  holder.child.kill('SIGSTOP');
  const anHourAgo = new Date(Date.now() - 3_600_000);
  utimesSync(join(shop.cwd, 'out.csv.lock'), anHourAgo, anHourAgo);
  expect(await shop.batch().ended).toMatchObject({ code: 2, stderr: expect.stringContaining('Another batch') });
  expect(await statuses()).toEqual(['running']);

  holder.child.kill('SIGKILL');
  await holder.ended;
  expect(await statuses()).toEqual(['crashed']);
  expect(await shop.batch().ended).toMatchObject({ code: 0 });
  expect(shop.answers()).toEqual(['ok']);
  expect(readdirSync(shop.cwd).sort()).toEqual(['out.csv', 'out.csv.ledger', 'rows.csv']);
}, 180_000);
