// A warm click with its next screen from a shell, beside the other tools that are driven from one.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { median } from '../support/median.js';
import { AGENT_BROWSER, BROWSER, local, peerFile } from './prepare.js';

const CLICKS = 15;

const referenceIn = (screen, pattern) => pattern.exec(screen.split('\n').find((line) => /button.*Go/.test(line)))[1];

function commands({ cwd, env }) {
  const runner =
    (program, first, own) =>
    async (...args) =>
      (await promisify(execFile)(program, [...first, ...args], { cwd, env: { ...env, ...own }, maxBuffer: 2 ** 28 }))
        .stdout;
  const agentBrowser = (session, program, first) => {
    const own = {
      AGENT_BROWSER_NO_VERSION_CHECK: '1',
      AGENT_BROWSER_EXECUTABLE_PATH: BROWSER,
      AGENT_BROWSER_SESSION: session,
    };
    const run = runner(program, first, own);
    return {
      run,
      look: () => run('snapshot'),
      click: (screen) => run('click', `@${referenceIn(screen, /ref=(\w+)/)}`).then(() => run('snapshot')),
    };
  };
  const errand = runner(process.execPath, [local('../../dist/cli.js')], { ERRAND_BROWSER: BROWSER });
  const playwright = runner(process.execPath, [peerFile('@playwright/cli/playwright-cli.js')], {
    PLAYWRIGHT_MCP_EXECUTABLE_PATH: BROWSER,
    PLAYWRIGHT_MCP_SANDBOX: 'false',
    NO_UPDATE_NOTIFIER: '1',
    CI: '1',
  });
  const linked = (reply) => {
    const file = /\[Snapshot\]\((.+?)\)/.exec(reply)?.[1];
    return file ? readFileSync(resolve(cwd, file), 'utf8') : reply;
  };
  return {
    errand: {
      run: errand,
      look: () => errand('observe'),
      click: (screen) => errand('act', `click(${referenceIn(screen, /\[(\d+)\]/)})`),
    },
    'playwright-cli': {
      run: playwright,
      look: () => playwright('snapshot').then(linked),
      click: (screen) => playwright('click', referenceIn(screen, /\[ref=(\w+)\]/)).then(linked),
    },
    'agent-browser': agentBrowser('native', AGENT_BROWSER, []),
    'agent-browser through its npm command': agentBrowser('npm', process.execPath, [
      peerFile('agent-browser/bin/agent-browser.js'),
    ]),
  };
}

/** `pages` maps a name to the address of a page with the counting button. */
export async function shellRows(pages, place) {
  const tools = Object.entries(commands(place));
  const rows = [];
  try {
    for (const [page, url] of Object.entries(pages)) {
      const [screens, times, stale] = [{}, {}, {}];
      for (const [name, tool] of tools) {
        await tool.run('open', url);
        Object.assign(screens, { [name]: await tool.look() });
      }
      await sleep(1500);
      for (let n = 1; n <= CLICKS; n++) {
        for (const [name, tool] of n % 2 ? tools : tools.toReversed()) {
          const start = performance.now();
          const next = await tool.click(screens[name]);
          times[name] = [...(times[name] ?? []), performance.now() - start];
          stale[name] ||= !next.includes(`n=${n} `);
        }
      }
      const [[, ours], ...peers] = tools.map(([name]) => [name, median(times[name])]);
      const told = peers.map(([name, ms]) => `${name} ${Math.round(ms)}${stale[name] ? ' (stale)' : ''}`);
      const passes = !stale.errand && peers.every(([, ms]) => ours <= ms);
      rows.push([
        `shell: click to next screen on ${page}, ms`,
        Math.round(ours),
        told.join(', '),
        'the fastest',
        passes ? 'pass' : 'MISS',
      ]);
    }
    return rows;
  } finally {
    await Promise.allSettled(tools.map(([, tool]) => tool.run('close')));
  }
}
