import { scriptedModel } from 'errand-agent';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { agentRig, COUNTER, press } from '../support/agent.ts';
import { action } from '../support/mock-model.ts';

const rig = agentRig({
  '/': COUNTER,
  '/other': `<title>Other</title><button onclick="out.textContent = confirm('Sure?')">Ask</button><p id=out></p>
    <a href="/" target=_blank>Counter</a>`,
  '/framed': (request) => `<iframe src="http://localhost:${request.socket.localPort}/" width=600></iframe>`,
});
let browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: process.env.ERRAND_BROWSER, args: ['--site-per-process'] });
});
afterAll(() => browser.close());

async function open(path, onTestFinished, options) {
  const page = await (await browser.newContext()).newPage();
  await page.goto(rig.site.origin + path);
  const workspace = await rig.errand.open({ page, ...options });
  onTestFinished(() => workspace.close().then(() => page.context().close()));
  return { page, workspace };
}

test("Playwright's calls, act and run take turns on one page, which stays open", async ({ onTestFinished }) => {
  const { page, workspace } = await open('/other', onTestFinished);
  await workspace.observe();
  await page.goto(rig.site.origin);
  await page.getByRole('button', { name: 'Add' }).click();
  expect((await workspace.act(press('Add'))).text).toContain('Count 2');
  const model = scriptedModel([action(press('Add')), action('done("Count 3")')]);
  expect(await workspace.run('Add one.', { model })).toMatchObject({ status: 'done' });
  await workspace.close();
  await page.getByRole('button', { name: 'Add' }).click();
  expect(await page.locator('#count').textContent()).toBe('Count 4');
});

test("a dialog waits for Errand's call, and is still dismissed for Playwright's", async ({ onTestFinished }) => {
  const { page, workspace } = await open('/other', onTestFinished);
  await page.getByRole('button').click();
  expect(await page.locator('#out').textContent()).toBe('false');
  expect(await workspace.act(press('Ask'))).toMatchObject({ screen: { front: { kind: 'confirm' } } });
  await workspace.act('dialog(True)');
  expect(await page.locator('#out').textContent()).toBe('true');
  expect((await workspace.act('click(control("link", "Counter"))')).text).toContain('Count 0');
});

test('a frame of another site works, and guards hold', async ({ onTestFinished }) => {
  const { page, workspace } = await open('/framed', onTestFinished, { allowHost: ['127.0.0.1', 'localhost'] });
  expect(await workspace.act(press('Add'))).toMatchObject({ ok: true });
  expect(await page.frameLocator('iframe').locator('#count').textContent()).toBe('Count 1');
  expect(await workspace.act('navigate("http://elsewhere.test/")')).toMatchObject({ ok: false });
  await page.close();
  await expect(workspace.observe()).rejects.toThrow(/closed/);
  await expect(rig.errand.open({ page })).rejects.toThrow(/must be open/);
});
