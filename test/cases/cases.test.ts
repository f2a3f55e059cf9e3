import { afterAll, test } from 'vitest';
import { connectMcp } from '../support/mcp.ts';
import { playCase } from './play-case.ts';
import { CASES, CASES_FOLDER, serveCases } from './serve-cases.ts';

const [site, mcp] = await Promise.all([serveCases(), connectMcp(['--allow-path', CASES_FOLDER])]);
afterAll(() => Promise.all([mcp.close(), site.close()]));

test.each(CASES)('$id', (one) => playCase(mcp, site, one));
