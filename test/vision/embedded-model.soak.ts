import { afterAll, expect, test } from 'vitest';
import { errand } from '../support/cli.ts';
import { serveSite } from '../support/site.ts';
import { MENU } from './pages.ts';

const site = await serveSite({
  '/': `${MENU}<script>board.addEventListener('click', () => fetch('/chose?' + log.at(-1)))</script>`,
  '/chose': '',
});
afterAll(site.close);

test('the embedded model, which takes no pictures, clicks a button on a canvas by its name', async () => {
  const { code, stderr } = await errand(['run', 'Click High scores.', '--url', site.origin, '--max-steps', '4']);
  console.log(stderr);
  expect([code, site.hits.filter((path) => path.startsWith('/chose'))]).toEqual([0, ['/chose?High%20scores']]);
});
