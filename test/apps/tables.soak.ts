import { join } from 'node:path';
import { createErrand } from 'errand-agent';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { cleanEnv, tempDir } from '../support/cli.ts';

const errand = createErrand({ cwd: tempDir(), env: cleanEnv(), collect: true });
afterAll(errand.close);

async function start(name) {
  const app = await import(`../../bench/apps/${name}/app.mjs`);
  await app.install();
  const { origin, read, stop } = await app.start();
  onTestFinished(stop);
  const all = async (kind) => Object.keys(await read()).filter((key) => key.startsWith(`${kind}/`));
  async function play(path, code, options) {
    const script = join(tempDir({ 'job.py': code }), 'job.py');
    const result = await errand.replay(script, { url: origin + path, ...options }).result;
    expect(result).toMatchObject({ status: 'done' });
    return result.collected.rows;
  }
  return { origin, all, play };
}

test("Django admin's orders, behind page numbers, with their dates", async () => {
  const { all, play } = await start('django-admin');
  const rowSchema = z.object({ order: z.string(), placed: z.iso.date() });
  const rows = await play('/admin/shop/order/', 'collect_table(next=True)', { rowSchema });
  expect(new Set(rows.map(({ order }) => order)).size).toBe((await all('order')).length);
  expect(rows.at(-1)).toEqual({ order: 'Order 1001', placed: '2025-03-01' });
});

test("WordPress's posts, five a page, from a saved sign-in and with no hidden text", async () => {
  const { play } = await start('wordpress');
  const rowSchema = z.object({ title: z.string(), comments: z.string(), date: z.iso.date() });
  const whole = await play('/wp-admin/edit.php', 'collect_table()', { rowSchema, saveAs: 'wp' });
  const shorten =
    'click(control("button", "Screen Options"))\ntype(control("spinbutton", like="Number of items{}"), "5\\n")';
  const first = await play('/wp-admin/edit.php', `${shorten}\ncollect_table()`, { rowSchema, as: 'wp' });
  expect([first.length, whole.length]).toEqual([5, 13]);
  expect(await play('/wp-admin/edit.php', 'collect_table(next=True)', { rowSchema, as: 'wp' })).toEqual(whole);
  expect(whole.at(-1)).toEqual({ title: 'Keeping slugs off your lettuce', comments: '1', date: '2024-02-05' });
}, 300_000);

test("Gitea's issues, which are no table, over two pages", async () => {
  const { origin, play } = await start('gitea');
  // The app's first visitor is handed the sign-in.
  await play('/lantern/billing/issues', 'collect_table()', { saveAs: 'gitea' });
  const { PEOPLE } = await import('../../bench/apps/gitea/seed.mjs');
  const headers = {
    authorization: `Basic ${btoa(`maya:${PEOPLE.maya.password}`)}`,
    'content-type': 'application/json',
  };
  const issues = `${origin}/api/v1/repos/lantern/billing/issues`;
  for (let n = 0; n < 20; n++)
    await fetch(issues, { method: 'POST', headers, body: JSON.stringify({ title: `Chore ${n}` }) });
  const titles = (await (await fetch(`${issues}?limit=50&type=issues`, { headers })).json()).map(({ title }) => title);
  const rows = await play('/lantern/billing/issues', 'collect_table(columns=["ticked", "title"], next=True)', {
    as: 'gitea',
  });
  expect(titles.length).toBeGreaterThan(20);
  expect(rows.map(({ title }) => title).sort()).toEqual(titles.sort());
});

test("DokuWiki's users, without the row of buttons below them", async () => {
  const { all, play } = await start('dokuwiki');
  const rows = await play('/doku.php?id=start&do=admin&page=usermanager', 'collect_table(next=True)');
  expect(rows.map(({ User }) => `user/${User}`).sort()).toEqual((await all('user')).sort());
});
