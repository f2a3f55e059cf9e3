import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, vi } from 'vitest';
import { findPlaces } from '../../src/config/places.ts';
import { findBrowser } from '../../src/surfaces/browser/find-browser.ts';
import { serve } from '../server/rig.ts';
import { ROOT, tempDir } from '../support/cli.ts';
import { mockModel } from '../support/mock-model.ts';
import { serveSite } from '../support/site.ts';

/** With a folder here, every view is checked and pictured at both widths, light and dark. */
const PICTURES = process.env.STUDIO_PICTURES;
if (PICTURES) vi.setConfig({ testTimeout: 300_000 });

const WIDE = { width: 1440, height: 860 };
const NARROW = { width: 420, height: 1500 };

/** It would run, or at least become an element, if any view took it for HTML. */
export const MARKUP = '<img id=planted src=x onerror=alert(1)>';

const PAGES = {
  '/': readFileSync(join(ROOT, 'demo/bookings.html'), 'utf8'),
  '/notice': `<title>Notice</title><p>${MARKUP.replace('<', '&lt;')}</p><form><button>Pay</button></form>
<script>console.error(${JSON.stringify(MARKUP)})</script>`,
};

async function faultsIn(page) {
  if (await page.evaluate('!window.axe')) await page.evaluate(axe.source);
  return page.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ['violations'] });
    const main = document.querySelector('main');
    const ownWords = [...main.querySelectorAll('.notice, .empty, small, label')]
      .map((part) => part.textContent)
      .join(' ');
    return [
      ...violations.map(({ id, impact, nodes }) => `${impact} ${id}: ${nodes[0].html.slice(0, 150)}`),
      ...(Math.max(main.scrollWidth, document.body.scrollWidth) > innerWidth ? ['it scrolls sideways'] : []),
      ...(ownWords.match(/(?<![\w-])--[a-z][\w-]+|\berrand [a-z]+/g) ?? []).map((said) => `it says ${said}`),
      ...(document.querySelector('#planted') ? ['text became HTML'] : []),
    ];
  });
}

/**
 * A site, a model that takes its replies from `rig.script`, a server in a folder of `files`, and the studio's page.
 * `flags` go to the server and `pages` to the site. With `sweep`, every view is checked in every look.
 */
export function studioRig(files = {}, { flags = [], pages = {}, sweep = Boolean(PICTURES) } = {}) {
  const rig = { script: [] };
  const errors = [];
  let browser;
  beforeAll(async () => {
    const executablePath = findBrowser({ browser: process.env.ERRAND_BROWSER }, findPlaces(process.env).cache);
    const launching = chromium.launch({ executablePath });
    rig.site = await serveSite({ ...PAGES, ...pages });
    rig.model = await mockModel((prompt) => (Array.isArray(rig.script) ? rig.script.shift() : rig.script(prompt)));
    rig.args = [
      '--model',
      'compatible:scripted',
      '--base-url',
      rig.model.baseUrl,
      '--price',
      '3,15',
      '--embeddings',
      'none',
    ];
    rig.server = await serve([...rig.args, ...flags], { cwd: tempDir(files) });
    browser = await launching;
    rig.context = await browser.newContext({ viewport: WIDE, permissions: ['clipboard-read', 'clipboard-write'] });
    rig.context.setDefaultTimeout(30_000);
    rig.page = await rig.context.newPage();
    rig.page.on('pageerror', (error) => errors.push(error.message));
    rig.page.on('dialog', (dialog) => dialog.accept());
    await rig.page.goto(rig.server.address);
  });
  afterEach(() => expect(errors.splice(0)).toEqual([]));
  afterAll(() => Promise.all([browser.close(), rig.server.stop(), rig.site.close(), rig.model.close()]));

  rig.role = (role, name) => rig.page.getByRole(role, { name, exact: true });
  rig.press = (name) => rig.role('button', name).click();
  rig.open = (place) => rig.page.goto(`${rig.server.origin}/#/${place}`);
  /** Waits for a text, in the whole page or in a part. */
  rig.see = (text, part = rig.page) => part.getByText(text).first().waitFor();
  /** Starts the server anew on its port, so that the open page carries on. */
  rig.restart = async (others = flags, signal = 'SIGTERM') => {
    const { port, home, cwd } = rig.server;
    await rig.server.stop(signal);
    rig.server = await serve([...rig.args, ...others, '--port', port], { home, cwd });
  };
  /** Presses a button, and gives the file that the browser then saves. */
  rig.download = async (name) => {
    const [download] = await Promise.all([rig.page.waitForEvent('download'), rig.press(name)]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  };
  /** Holds the view as it stands to axe-core, and to its width. */
  rig.inspect = async (name, looks = [[WIDE, 'light']]) => {
    const every = [WIDE, NARROW].flatMap((size) => ['light', 'dark'].map((scheme) => [size, scheme]));
    for (const [size, colorScheme] of sweep ? every : looks) {
      await rig.page.setViewportSize(size);
      await rig.page.emulateMedia({ colorScheme });
      if (PICTURES) await rig.page.screenshot({ path: join(PICTURES, `${name}-${size.width}-${colorScheme}.png`) });
      expect.soft(await faultsIn(rig.page), `${name}, ${size.width} wide, ${colorScheme}`).toEqual([]);
    }
    await rig.page.setViewportSize(WIDE);
    await rig.page.emulateMedia({ colorScheme: 'light' });
  };
  rig.inspectNarrowAndDark = (name) => rig.inspect(name, [[NARROW, 'dark']]);
  return rig;
}
