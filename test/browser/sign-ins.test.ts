import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, test } from 'vitest';
import { findBrowser } from '../../src/surfaces/browser/find-browser.ts';
import { importSignIn } from '../../src/surfaces/browser/import-sign-in.ts';
import { agentRig } from '../support/agent.ts';
import { errand, tempDir } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';

const DATABASE = `const ask = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result) });
  const opening = indexedDB.open('auth', 3);
  opening.onupgradeneeded = () => { opening.result.createObjectStore('users', { keyPath: 'id' }).createIndex('mail', 'mail'); opening.result.createObjectStore('loose') };
  const store = (name, database) => database.transaction(name, 'readwrite').objectStore(name);`;

const rig = agentRig({
  '/in': (_request, response) => {
    response.setHeader('set-cookie', 'session=ann; HttpOnly');
    return `<script type=module>${DATABASE} localStorage.token = 'local';
      const database = await ask(opening), roles = ['admin'];
      await ask(store('users', database).put({ id: 7, mail: 'a@b', since: new Date(5), bytes: Uint8Array.of(1, 255), map: new Map([[1n, roles]]), roles, none: null }));
      await ask(store('loose', database).put('plain', ['a', 1]));
      document.body.innerHTML = '<button>Ready</button>'</script><body>`;
  },
  '/me': (request) => `<script type=module>${DATABASE} const database = await ask(opening);
    const user = await ask(store('users', database).index('mail').get('a@b')), loose = await ask(store('loose', database).get(['a', 1]));
    window.tell([${JSON.stringify(request.headers.cookie)}, localStorage.token, +user?.since, user?.bytes[1], user?.map.get(1n) === user?.roles, user?.none, loose])
    </script><script>window.told = new Promise((resolve) => { window.tell = resolve })</script>`,
  '/elsewhere': 'Nothing is stored here',
});

async function expectSignedIn(as) {
  const workspace = await rig.errand.open({ url: `${rig.site.origin}/me`, as });
  expect(await workspace.evaluate('told').finally(workspace.close)).toEqual([
    'session=ann',
    'local',
    5,
    255,
    true,
    null,
    'plain',
  ]);
}

test("a run saves its sign-in with its IndexedDB, though it ends on another site's page", async () => {
  const replies = [
    'wait(0.5)',
    'click(control("button", "Ready"))',
    `navigate("${rig.site.otherOrigin}/elsewhere")`,
    'done("ok")',
  ];
  const run = await rig.run(
    '/in',
    replies.map((call) => action(call)),
    { saveAs: 'ann' },
  );
  expect(run.status).toBe('done');
  expect(statSync(join(rig.home, 'sign-ins', 'ann.json')).mode & 0o077).toBe(0);
  await expectSignedIn('ann');
});

test('a run that fails saves no sign-in, and one that has none to save has failed', async () => {
  await rig.run('/in', [action('fail("No")')], { saveAs: 'bo' });
  const empty = await rig.run('/elsewhere', [action('done("ok")')], { saveAs: 'bo' });
  expect([empty.status, existsSync(join(rig.home, 'sign-ins', 'bo.json'))]).toEqual(['failed', false]);
});

test("Playwright's storageState is imported, with its IndexedDB", async () => {
  const path = join(tempDir(), 'state.json');
  const browser = await chromium.launch({
    executablePath: findBrowser({ browser: process.env.ERRAND_BROWSER }, tempDir()),
  });
  try {
    const page = await browser.newPage();
    await page.goto(`${rig.site.origin}/in`);
    await page.getByText('Ready').waitFor();
    await page.context().storageState({ path, indexedDB: true });
  } finally {
    await browser.close();
  }
  const { code, stderr } = await errand(['login', '--import', path, '--as', 'cy'], { env: { ERRAND_HOME: rig.home } });
  expect(code, stderr).toBe(0);
  expect(readFileSync(path, 'utf8')).toContain('valueEncoded');
  await expectSignedIn('cy');
});

test.each([
  ['{"cookies": [{"value": hunter2}]}', 'not JSON'],
  ['{"cookies": [{"name": "a", "value": "hunter2"}]}', 'cookies.0.domain'],
  ['{"cookies": [{"name": "a", "value": "hunter2", "domain": "shop.test", "expires": 5}]}', 'expired'],
  ['{"cookies": [], "origins": []}', 'no cookies'],
])('%s is refused with its cause, and is not quoted', (content, cause) => {
  const importing = () => importSignIn(join(tempDir({ 'state.json': content }), 'state.json'));
  expect(importing).toThrow(cause);
  expect(importing).not.toThrow('hunter2');
});
