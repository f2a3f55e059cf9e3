import { afterAll, test } from 'vitest';
import { connectMcp } from '../support/mcp.ts';
import { playCase } from './play-case.ts';
import { CASES_FOLDER, serveWidgets, WIDGET_CASES } from './serve-cases.ts';

const [site, mcp] = await Promise.all([serveWidgets(), connectMcp(['--allow-path', CASES_FOLDER])]);
afterAll(() => Promise.all([mcp.close(), site.close()]));

test.each(WIDGET_CASES)('$id', (one) => playCase(mcp, site, one));
