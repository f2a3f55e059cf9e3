import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { onTestFinished, vi } from 'vitest';
import { startErrand, tempDir } from '../support/cli.ts';
import { mockModel } from '../support/mock-model.ts';
import { ORDER_TASK, orderForm, orderReply, receipt } from '../support/shop.js';
import { serveSite } from '../support/site.ts';

export const until = (check) => vi.waitFor(check, { timeout: 50_000, interval: 20 });

/**
 * A shop, a model and a folder holding `files`, for one test. `shop.orders` are the names that were sent.
 * A test may replace `shop.reply`, `shop.button` and `shop.ordered`, which the receipt waits for.
 */
export async function openShop(files) {
  const shop = { cwd: tempDir(files), home: tempDir(), orders: [], visits: [], reply: orderReply, ordered() {} };
  const site = await serveSite({
    '/'(request, response, url) {
      shop.visits.push({ at: performance.now(), cookie: request.headers.cookie, query: url.searchParams.get('for') });
      response.setHeader('set-cookie', 'visitor=known');
      return orderForm(shop.button);
    },
    async '/order'(request, _, url) {
      const name = url.searchParams.get('name');
      // Coming back to a receipt is no new order.
      if (request.headers.referer) shop.orders.push(name);
      await shop.ordered(name);
      return receipt(name);
    },
  });
  shop.origin = site.origin;
  shop.model = await mockModel((prompt) => shop.reply(prompt));
  onTestFinished(() => Promise.all([site.close(), shop.model.close()]));
  shop.start = (args, { env, cwd = shop.cwd } = {}) => {
    const started = startErrand(args, { cwd, env: { ERRAND_HOME: shop.home, ERRAND_MEMORY: 'none', ...env } });
    onTestFinished(() => void started.child.kill('SIGKILL'));
    return started;
  };
  /** Of a flag that is given twice, the later counts. */
  shop.batch = (args = [], options = {}) => {
    const work = args.includes('--script') ? [] : ['--task', ORDER_TASK];
    const usual = ['--url', site.origin, '--out', 'out.csv', ...work, ...shop.model.args];
    return shop.start(['batch', Object.keys(files)[0], ...usual, ...args], options);
  };
  shop.read = (name = 'out.csv') => readFileSync(join(shop.cwd, name), 'utf8');
  shop.results = () => Papa.parse(shop.read(), { header: true, delimiter: ',', skipEmptyLines: true }).data;
  shop.answers = () => shop.results().map(({ answer }) => answer);
  return shop;
}

export const never = () => new Promise(() => {});
