import { once } from 'node:events';
import { createServer } from 'node:net';
import { createErrand } from 'errand-agent';
import { chromium } from 'playwright-core';
import { afterAll } from 'vitest';
import { findPlaces } from '../../src/config/places.ts';
import { findBrowser } from '../../src/surfaces/browser/find-browser.ts';
import { cleanEnv, tempDir } from '../support/cli.ts';

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** A person's own browser, whose mouse and keyboard are Playwright's, and an Errand that records in it. */
export async function startPerson() {
  const cdp = `http://127.0.0.1:${await freePort()}`;
  const context = await chromium.launchPersistentContext(tempDir(), {
    executablePath: findBrowser({ browser: process.env.ERRAND_BROWSER }, findPlaces(process.env).cache),
    viewport: null,
    ignoreDefaultArgs: ['--disable-back-forward-cache'],
    args: [
      `--remote-debugging-port=${new URL(cdp).port}`,
      '--window-size=1280,860',
      '--site-per-process',
      '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
    ],
  });
  context.setDefaultTimeout(20_000);
  const home = tempDir();
  const errand = createErrand({ home, cwd: home, env: cleanEnv({ ERRAND_HOME: home }) });
  afterAll(() => Promise.all([errand.close(), context.close()]));

  /** Records what `act` does in the page. Gives the result, with `calls`: the script's lines after its parameters. */
  async function record(url, act, options = {}) {
    const opened = context.waitForEvent('page');
    const recording = errand.record({ url, cdp, out: 'job.py', ...options });
    await recording.ready;
    try {
      await act(await opened);
    } finally {
      recording.stop();
    }
    const result = await recording.result;
    for (const page of context.pages().slice(1)) await page.close();
    return { ...result, calls: result.script?.trim().split('\n\n').at(-1).split('\n') };
  }
  const replay = (options) => errand.replay('job.py', options).result;
  return { cdp, context, home, errand, record, replay };
}

/** Selects a text with the mouse. */
export async function selectText(page, locator) {
  const box = await locator.boundingBox();
  await page.mouse.move(box.x + 1, box.y + box.height / 2);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width - 1, box.y + box.height / 2, { steps: 2 });
  await page.mouse.up();
}
