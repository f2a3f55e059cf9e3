export { type ErrandFixtures, playwrightFixtures, vitestFixtures } from './fixtures.ts';
export { matchers } from './matchers.ts';
export type { TestErrand, TestOptions } from './test-errand.ts';
