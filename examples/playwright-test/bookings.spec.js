// Run with `npx playwright test`. The step's script is in __errand__, so no model is needed.
import { test as base, expect as baseExpect } from '@playwright/test';
import { matchers, playwrightFixtures } from 'errand-agent/testing';

const test = base.extend(playwrightFixtures());
const expect = baseExpect.extend(matchers);
const APP = process.env.APP ?? new URL('demo/bookings.html', import.meta.resolve('errand-agent/package.json')).href;

test('a bike can be reserved', async ({ page, errand }) => {
  await page.goto(APP);
  await page.getByLabel('Helmet').check();
  await errand.step('Reserve a {{ bike }} bike for {{ name }}.', { bike: 'Cargo', name: 'Maya Lind' });
  await expect(errand).toShow('Your Cargo bike is reserved');
  expect(await page.evaluate('reservations')).toEqual([{ name: 'Maya Lind', bike: 'Cargo', helmet: true }]);
});
