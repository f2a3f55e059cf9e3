import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { connectMcp } from './mcp-client.js';
import { AGENT_BROWSER, BROWSER, local, peerFile } from './prepare.js';

export const VIEWPORT = '1280x800';

/** The reference, by `pattern`, of the fixtures' button. */
const buttonIn = (screen, pattern) => pattern.exec(screen.split('\n').find((line) => /button.*Go/.test(line)))[1];

const fieldIn = (screen, pattern) => pattern.exec(screen.split('\n').find((line) => /textbox.*Name/.test(line)))[1];

/** Each starts a tool on its defaults, but for usage statistics and update checks. `place` is `{ cwd, env }`. */
export const TOOLS = {
  async errand({ cwd, env }) {
    const args = [local('../../dist/cli.js'), 'mcp', '--viewport', VIEWPORT];
    const mcp = await connectMcp(args, { cwd, env: { ...env, ERRAND_BROWSER: BROWSER } });
    return {
      ...mcp,
      goto: (url) => mcp.call('act', { calls: `navigate(${JSON.stringify(url)})` }),
      observe: () => mcp.call('observe'),
      click: (screen) => mcp.call('act', { calls: `click(${buttonIn(screen, /\[(\d+)\]/)})` }),
      fill: (screen, text) =>
        mcp.call('act', { calls: `type(${fieldIn(screen, /\[(\d+)\]/)}, ${JSON.stringify(text)})` }),
    };
  },

  async 'playwright-mcp'(place) {
    const flags = [
      '--headless',
      '--isolated',
      '--no-sandbox',
      '--executable-path',
      BROWSER,
      '--viewport-size',
      VIEWPORT,
    ];
    const mcp = await connectMcp([peerFile('@playwright/mcp/cli.js'), ...flags], place);
    const observe = () => mcp.call('browser_snapshot');
    return {
      ...mcp,
      goto: (url) => mcp.call('browser_navigate', { url }),
      observe,
      async click(screen) {
        const reply = await mcp.call('browser_click', { target: buttonIn(screen, /\[ref=(\w+)\]/) });
        // Reading the file that the reply links to is its quickest next screen.
        const file = /\[Snapshot\]\((.+?)\)/.exec(reply)?.[1];
        return file ? readFileSync(resolve(place.cwd, file), 'utf8') : observe();
      },
    };
  },

  async 'chrome-devtools-mcp'({ cwd, env }) {
    const program = peerFile('chrome-devtools-mcp/build/src/bin/chrome-devtools-mcp.js');
    const flags = [
      '--no-usage-statistics',
      '--no-performance-crux',
      '--headless',
      '--isolated',
      '--viewport',
      VIEWPORT,
    ];
    const quiet = { CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1', CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1' };
    const mcp = await connectMcp([program, ...flags, '--executablePath', BROWSER], { cwd, env: { ...env, ...quiet } });
    return {
      ...mcp,
      goto: (url) => mcp.call('navigate_page', { pageId: 1, type: 'url', url }),
      observe: () => mcp.call('take_snapshot', { pageId: 1 }),
    };
  },

  async 'agent-browser'({ cwd, env }) {
    const own = {
      AGENT_BROWSER_NO_VERSION_CHECK: '1',
      AGENT_BROWSER_EXECUTABLE_PATH: BROWSER,
      AGENT_BROWSER_SESSION: `bench${Math.round(performance.now())}`,
    };
    const options = { cwd, env: { ...env, ...own }, maxBuffer: 2 ** 28 };
    const cli = async (...args) => (await promisify(execFile)(AGENT_BROWSER, args, options)).stdout;
    await cli('set', 'viewport', ...VIEWPORT.split('x'));
    return {
      goto: (url) => cli('open', url),
      observe: () => cli('snapshot'),
      async fill(screen, text) {
        await cli('fill', `@${fieldIn(screen, /ref=(\w+)/)}`, text);
        return cli('snapshot');
      },
      stop: () => cli('close'),
    };
  },
};
