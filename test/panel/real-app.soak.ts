import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { install, start } from '../../bench/apps/django-admin/app.mjs';
import { action } from '../support/mock-model.ts';
import { startPanel } from './rig.ts';

/** The pictures of the docs are made with a real model, which this names. */
const MODEL = process.env.STUDIO_MODEL;
const PICTURES = process.env.DOCS_PICTURES;
const PATIENTLY = { timeout: 800_000 };

await install();
const app = await start();
afterAll(app.stop);
const rig = await startPanel(MODEL ? ['--model', MODEL] : []);

/** No screenshot holds both a tab and the panel beside it. */
async function picture(tab) {
  const shots = [await tab.screenshot(), await rig.panel.screenshot()];
  const images = shots.map((shot) => `<img src="data:image/png;base64,${shot.toString('base64')}">`);
  const page = await rig.context.newPage();
  await page.setViewportSize({ width: 1800, height: 1000 });
  await page.setContent(
    `<div style="display: inline-flex; align-items: start; gap: 2px; background: #ccc">${images.join('')}</div>`,
  );
  await page.locator('div').screenshot({ path: join(PICTURES, 'side-panel.png') });
  await page.close();
}

test("the panel adds a record in Django's admin, once it is allowed to", async () => {
  const categories = async () =>
    JSON.stringify(Object.entries(await app.read()).filter(([key]) => /^category/.test(key)));
  await rig.pair();
  const tab = await rig.visit(`${app.origin}/admin/`);
  await rig.panel.getByLabel('Profile').selectOption('careful');
  await rig.begin('Add a new category called Stationery.', [
    action('click(control("link", "Add", near="Categories"))'),
    action('type(control("textbox", "Name:"), "Stationery")', 'click(control("button", "Save"))'),
    action('done("It is added.")'),
  ]);
  const allow = rig.panel.getByRole('button', { name: 'Allow' });
  await allow.waitFor(PATIENTLY);
  expect(await categories()).not.toContain('Stationery');
  await allow.click();
  await rig.turn().locator('.ending').waitFor(PATIENTLY);
  expect(await categories()).toContain('Stationery');
  if (PICTURES) await picture(tab);
});
