import { afterAll, test } from 'vitest';
import { connectMcp } from '../support/mcp.ts';
import { CASES_FOLDER, playCase } from './play-case.ts';
import { CASES, serveCases } from './serve-cases.ts';

const site = await serveCases();
afterAll(() => site.close());

test.each([1, 2, 3, 4, 5])('every case passes in round %i', async () => {
  const mcp = await connectMcp(['--allow-path', CASES_FOLDER]);
  try {
    for (const one of CASES) await playCase(mcp, site, one);
  } finally {
    await mcp.close();
  }
});
