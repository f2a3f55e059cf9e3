import { expect } from 'vitest';
import { findProgram } from '../../src/surfaces/browser/find-browser.ts';

// Chromium's headless shell makes no window for a context, which halves the cost of a run. What tests the browser
// itself gets the whole program.
const NEEDS_WHOLE_BROWSER = /test\/((browser|cases|cli|docs|mcp|panel|tools|vision)\/|record\/(panel|window))/;

const shell = findProgram('chromium-headless-shell');
if (shell && !NEEDS_WHOLE_BROWSER.test(expect.getState().testPath)) process.env.ERRAND_BROWSER ??= shell;

// Node reads these at every start, which takes longer than most commands do. Only some tests download anything.
const DOWNLOADS = /inference|embedded-model|real-|packed|test\/(apps|cases)\//;
if (!DOWNLOADS.test(expect.getState().testPath)) delete process.env.NODE_EXTRA_CA_CERTS;
