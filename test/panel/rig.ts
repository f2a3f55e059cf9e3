import { chromium } from 'playwright-core';
import { afterAll, expect, vi } from 'vitest';
import { findPlaces } from '../../src/config/places.ts';
import { findBrowser } from '../../src/surfaces/browser/find-browser.ts';
import { serve } from '../server/rig.ts';
import { errand, tempDir } from '../support/cli.ts';
import { mockModel } from '../support/mock-model.ts';

export const eventually = (read) => expect.poll(read, { timeout: 20_000, interval: 25 });

async function launchWith(extension) {
  // A side panel is born as a target of the type "other", which Playwright would let go.
  process.env.PW_CHROMIUM_ATTACH_TO_OTHER = '1';
  const context = await chromium.launchPersistentContext(tempDir(), {
    executablePath: findBrowser({ browser: process.env.ERRAND_BROWSER }, findPlaces(process.env).cache),
    viewport: null,
    // As in a user's own browser.
    ignoreDefaultArgs: ['--disable-extensions', '--disable-back-forward-cache', '--disable-popup-blocking'],
    args: [
      `--load-extension=${extension}`,
      // They would load two pages that nobody looks at.
      '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup',
      '--window-size=1500,860',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
    ],
  });
  // With no listener, Playwright would dismiss the dialogs that the agent is to answer.
  context.on('dialog', () => {});
  return context;
}

/** Opens the real side panel. Chrome lets only a page of the extension's ask for that. */
async function openSidePanel(context, address) {
  const helper = await context.newPage();
  await helper.goto(address);
  await helper.evaluate(async () => chrome.sidePanel.open({ windowId: (await chrome.windows.getCurrent()).id }));
  const find = () => context.pages().find((page) => page !== helper && page.url() === address);
  await vi.waitUntil(find, { timeout: 20_000, interval: 25 });
  await helper.close();
  return find();
}

/** A server, a scripted model, and Chromium with the built extension and its side panel open, not yet paired. */
export async function startPanel(flags = []) {
  const home = tempDir();
  const command = async (...args) => (await errand(['extension', ...args], { env: { ERRAND_HOME: home } })).stdout;
  const rig = { home, command, replies: [] };
  rig.model = await mockModel((prompt) => {
    const next = rig.replies.shift();
    return typeof next === 'function' ? next(prompt) : next;
  });
  rig.serve = async (port = '0') => {
    rig.server = await serve([...rig.model.args, ...flags, '--port', port], { home });
  };
  const loading = command('--json').then(async (printed) => {
    Object.assign(rig, JSON.parse(printed));
    rig.context = await launchWith(rig.folder);
  });
  rig.openPanel = async () => {
    const worker = rig.context.serviceWorkers()[0] ?? (await rig.context.waitForEvent('serviceworker'));
    rig.panel = await openSidePanel(rig.context, new URL('panel.html', worker.url()).href);
  };
  const close = () => Promise.all([rig.context?.close(), rig.server?.stop(), rig.model.close()]);
  afterAll(close);
  await Promise.all([loading, rig.serve()])
    .then(rig.openPanel)
    // No hook runs for a file that fails to load.
    .catch((error) => close().then(() => Promise.reject(error)));
  const { context } = rig;

  rig.pair = async (code = rig.code) => {
    await rig.panel.getByLabel('Code').fill(code);
    await rig.panel.getByLabel('Port').fill(rig.server.port);
    await rig.panel.getByRole('button', { name: 'Pair' }).click();
  };
  /** Opens a tab as the user would, and closes the others. */
  rig.visit = async (address, { keep = false } = {}) => {
    const others = keep ? [] : context.pages().filter((page) => page !== rig.panel);
    const page = await context.newPage();
    await page.goto(address);
    await Promise.all(others.map((other) => other.close()));
    return page;
  };
  rig.say = async (text) => {
    await rig.panel.getByLabel('Message').fill(text);
    await rig.panel.getByLabel('Message').press('Enter');
  };
  /** Gives a task. A reply is text, or a function of the prompt. */
  rig.begin = async (task, replies) => {
    rig.replies = [...replies];
    rig.model.prompts.length = 0;
    await rig.say(task);
    await eventually(() => rig.turn().textContent()).toContain(task);
  };
  rig.turn = () => rig.panel.locator('.turn').last();
  rig.ending = () => rig.turn().locator('.ending').innerText();
  rig.run = async (task, replies) => {
    await rig.begin(task, replies);
    return rig.ending();
  };
  /** Gives a task whose first reply waits for the function that this resolves to. */
  rig.hold = async (task, ...later) => {
    const asked = new Promise((resolve) => {
      later.unshift(() => new Promise(resolve));
    });
    await rig.begin(task, later);
    return asked;
  };
  rig.inWorker = (work) => context.serviceWorkers().at(-1).evaluate(work);
  rig.stopWorker = async () => {
    const session = await context.newCDPSession(rig.panel);
    await session.send('ServiceWorker.enable');
    await session.send('ServiceWorker.stopAllWorkers');
    await session.detach();
  };
  /** The titles of the tabs that the extension is attached to. Only to those can it send a command. */
  rig.attached = () =>
    rig.panel.evaluate(async () => {
      const tabs = (await chrome.debugger.getTargets()).filter(({ tabId }) => tabId);
      const ask = ({ tabId, title }) =>
        chrome.debugger.sendCommand({ tabId }, 'Page.getNavigationHistory').then(
          () => title,
          () => [],
        );
      return (await Promise.all(tabs.map(ask))).flat();
    });
  return rig;
}
