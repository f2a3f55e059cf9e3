import { afterAll, test } from 'vitest';
import { connectMcp } from '../support/mcp.ts';
import { playCase } from './play-case.ts';
import { CASES_FOLDER, serveWidgets, WIDGET_CASES } from './serve-cases.ts';

const [site, mcp] = await Promise.all([serveWidgets(), connectMcp(['--allow-path', CASES_FOLDER])]);
afterAll(() => Promise.all([mcp.close(), site.close()]));

// One for each way of editing and pointing. The soak has all.
const SAMPLE = [
  'codemirror6-append',
  'monaco-lines',
  'quill-bold',
  'chat-lines',
  'control-click',
  'right-click-menu',
  'aggrid-edit',
];

test.each(WIDGET_CASES.filter(({ id }) => SAMPLE.includes(id)))('$id', (one) => playCase(mcp, site, one));
