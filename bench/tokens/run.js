// npm run bench:tokens -- [--app NAME] [--no-peer] [--show]
// Makes each reference's calls one at a time through `errand mcp`, and counts the tokens that the client reads.
// Playwright MCP is attached to the same browser and only looks, so it is charged nothing for acting.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import * as djangoAdmin from '../apps/django-admin/app.mjs';
import * as dokuwiki from '../apps/dokuwiki/app.mjs';
import * as gitea from '../apps/gitea/app.mjs';
import { connectMcp } from '../browser/mcp-client.js';
import { BROWSER, local, peerFile, prepare } from '../browser/prepare.js';

const APPS = { 'django-admin': djangoAdmin, dokuwiki, gitea };
const { values } = parseArgs({
  options: { app: { type: 'string', multiple: true }, 'no-peer': { type: 'boolean' }, show: { type: 'boolean' } },
});

const callsOf = (reference) =>
  JSON.parse(
    execFileSync('python3', [local('../tokens/calls-of.py')], { input: reference.trim().replace(/^ +/gm, '') }),
  );

async function startBrowser(folder) {
  const flags = ['--headless', '--no-sandbox', '--remote-debugging-port=0', `--user-data-dir=${folder}/profile`];
  const browser = spawn(BROWSER, [...flags, 'about:blank'], { stdio: ['ignore', 'ignore', 'pipe'], detached: true });
  for await (const line of createInterface({ input: browser.stderr })) {
    const port = /DevTools listening on ws:\/\/[\d.]+:(\d+)/.exec(line)?.[1];
    if (!port) continue;
    browser.stderr.resume();
    return {
      address: `http://127.0.0.1:${port}`,
      stop: () => process.kill(-browser.pid, 'SIGKILL') && once(browser, 'exit'),
    };
  }
  throw new Error('The browser did not start.');
}

/** The journal has the whole screen that the latest call left. Asking for it would change what Errand takes as read. */
function wholeScreen(home) {
  const run = readdirSync(join(home, 'runs')).sort().at(-1);
  const events = readFileSync(join(home, 'runs', run, 'journal.jsonl'), 'utf8')
    .trim()
    .split('\n');
  return events.map((line) => JSON.parse(line)).findLast(({ type }) => type === 'observed').screen;
}

/** The lines of a screen that the client has never been given, but for ids and what a reply says in another way. */
function unread(screen, read) {
  const plain = (text) =>
    text.replace(/\[\d+\] | (selected|focused)\b| options: .*?(?= \[| \||$)|(?<=checkbox) "[^"]*"(?=.* \|)/gm, '');
  return screen.split('\n').filter((line) => !plain(read).includes(plain(line)));
}

/** Playwright MCP's two thriftiest ways: to search for each name, as if it were known, or to look at each new page first. */
function peerReader(mcp, sums) {
  const ask = (tool, input) => mcp.call(tool, input).catch((error) => error.message);
  let page;
  return async (words, location) => {
    const found = words ? countTokens(await ask('browser_find', { text: words })) : 0;
    sums.find += found;
    if (location === page) sums.look += found;
    else {
      const whole = await ask('browser_snapshot');
      const main = /- main\b.*\[ref=(\w+)\]/.exec(whole)?.[1];
      const part = main ? await ask('browser_snapshot', { target: main }) : whole;
      sums.look += countTokens(part) + (part.includes(words) ? 0 : found);
    }
    page = location;
  };
}

async function measure(app, task, browser, folder) {
  const { origin, read: records, stop } = await app.start({ signedIn: !task.signedOut });
  const home = mkdtempSync(join(folder, 'home-'));
  const place = { cwd: home, env: { ...process.env, ERRAND_HOME: home } };
  const errand = await connectMcp([local('../../dist/cli.js'), 'mcp', '--cdp', browser.address], place);
  const peerFlags = ['--cdp-endpoint', browser.address, '--snapshot-mode', 'none', '--codegen', 'none'];
  const peer = values['no-peer']
    ? undefined
    : await connectMcp([peerFile('@playwright/mcp/cli.js'), ...peerFlags], place);
  const sums = { calls: 0, now: 0, whole: 0, find: 0, look: 0, lost: 0 };
  const peerLooks = peer && peerReader(peer, sums);
  let [read, screen] = ['', ''];
  const location = () => screen.split('\n')[0];
  async function act(calls) {
    const reply = await errand.call('act', { calls });
    if (values.show) console.log(`> ${calls}\n${reply}\n`);
    read += `${reply}\n`;
    screen = wholeScreen(home);
    sums.calls++;
    sums.now += countTokens(reply);
    sums.whole += countTokens(`${reply.split('\n\n')[0]}\n\n${screen}`);
    const lost = /^(expect|text)\(/.test(calls) ? [] : unread(screen, read);
    if (lost.length > 0) console.error(`${task.id}: never shown: ${lost.join(' / ')}`);
    sums.lost += lost.length;
  }
  try {
    const before = await records();
    await errand.call('act', { calls: 'resize(1280, 720)' });
    await act(`navigate(${JSON.stringify(origin + (app.home ?? task.start))})`);
    for (const { name, text, words } of callsOf(task.reference)) {
      if (name !== 'dialog') await peerLooks?.(words, location());
      await act(text.replace(/^check\(/, 'click('));
      if (name === 'dialog') await peer?.call('browser_handle_dialog', { accept: true }).catch(() => {});
    }
    await peerLooks?.('', location());
    const isChange = task.kind === 'change';
    if (isChange && !task.check({ origin, answer: '', status: 'done', before, after: await records() }).solved)
      throw new Error(`${task.id} was not solved.`);
    return sums;
  } finally {
    await Promise.all([errand.stop(), peer?.stop()]);
    await stop();
  }
}

if (!values['no-peer']) prepare(false);
const folder = mkdtempSync(join(tmpdir(), 'errand-bench-'));
const totals = {};
try {
  for (const name of values.app ?? Object.keys(APPS)) {
    await APPS[name].install();
    for (const task of APPS[name].tasks) {
      const browser = await startBrowser(mkdtempSync(join(folder, 'browser-')));
      const sums = await measure(APPS[name], task, browser, folder).finally(browser.stop);
      console.error(`${name}/${task.id} ${JSON.stringify(sums)}`);
      for (const [key, value] of Object.entries({ ...sums, tasks: 1 })) totals[key] = (totals[key] ?? 0) + value;
    }
  }
} finally {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
const perTask = (sum) => Math.round(sum / totals.tasks).toLocaleString('en');
const rows = {
  Errand: totals.now,
  'Errand, with the whole screen after every call': totals.whole,
  'Playwright MCP, looking at the main part of each new page': totals.look,
  'Playwright MCP, only searching for names that it knows beforehand': totals.find,
};
console.log(`${totals.tasks} tasks, ${totals.calls} calls; lines of a screen that were never shown: ${totals.lost}\n`);
console.log('| | Tokens read a task | Errand reads |\n|-|-|-|');
for (const [name, sum] of Object.entries(rows))
  if (sum) console.log(`| ${name} | ${perTask(sum)} | ${(totals.now / sum).toFixed(2)} of it |`);
