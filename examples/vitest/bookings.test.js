// Run with `npx vitest run`. The step's script is in __errand__, so no model is needed.
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { matchers, vitestFixtures } from 'errand-agent/testing';
import { test as base, expect } from 'vitest';

const installed = pathToFileURL(createRequire(import.meta.url).resolve('errand-agent/package.json'));
const url = process.env.APP ?? new URL('demo/bookings.html', installed).href;
const test = base.extend(vitestFixtures({ url }));
expect.extend(matchers);

test('a bike can be reserved', async ({ errand }) => {
  await errand.step('Reserve a {{ bike }} bike for {{ name }}.', { bike: 'Tandem', name: 'Maya Lind' });
  await expect(errand).toShow('Your Tandem bike is reserved');
  await expect(errand).not.toShow('Helmet');
}, 120_000);
