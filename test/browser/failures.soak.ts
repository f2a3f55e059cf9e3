import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { errand, tempDir } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import { said } from '../support/prompts.ts';
import { serveSite } from '../support/site.ts';
import { processesUsing } from './processes.ts';
import { idOf } from './rig.ts';

const PATIENTLY = { timeout: 20_000 };

/** A browser of the test's own, on a page that has `html`. */
async function onPage(html, onTestFinished, routes = {}) {
  const folder = tempDir();
  const site = await serveSite({ '/': html, '/well': '<p>All is well on this other page</p>', ...routes });
  const mcp = await connectMcp([], { TMPDIR: folder });
  onTestFinished(() => Promise.all([mcp.close(), site.close()]));
  const screen = await mcp.act(`navigate("${site.origin}/")`);
  const recovers = async () => expect(await mcp.act(`navigate("${site.origin}/well")`)).toContain('All is well');
  return { folder, mcp, screen, recovers, click: (name) => mcp.act(`click(${idOf(screen, name)})`) };
}

// Most of these only wait for a deadline, so they wait side by side.
describe.concurrent('bad pages', { timeout: 120_000 }, () => {
  test('a frozen tab is an error, and the run goes on', async ({ expect, onTestFinished }) => {
    const { click, recovers } = await onPage('<button onclick="for (;;);">Hang</button>', onTestFinished);
    expect(await click('Hang')).toMatch(said('errors/browser/frozen'));
    await recovers();
  });

  test('a page that never ends is shown as far as it has come', async ({ expect, onTestFinished }) => {
    const endless = (_request, response) => {
      response.writeHead(200, { 'content-type': 'text/html' }).write('<h1>Feed</h1>');
      const timer = setInterval(() => response.write('<p>More of the feed</p>'), 100);
      response.on('close', () => clearInterval(timer));
    };
    const { screen, recovers } = await onPage(endless, onTestFinished);
    expect(screen).toMatch(/still loading.*# Feed/s);
    await recovers();
  });

  test('a download that never ends is cancelled', async ({ expect, onTestFinished }) => {
    const stall = (_request, response) => {
      response.writeHead(200, { 'content-disposition': 'attachment; filename=big.bin' }).write('x'.repeat(5000));
    };
    const { click, recovers } = await onPage('<a href="/big">Get</a>', onTestFinished, { '/big': stall });
    expect(await click('Get')).toMatch(/"big.bin" .* cancelled/);
    await recovers();
  });

  test('a dead address, a crashed tab and a killed browser are errors, and the run goes on', async ({
    expect,
    onTestFinished,
  }) => {
    const dead = await serveSite({});
    await dead.close();
    const { folder, mcp, click, recovers } = await onPage(`<a href="${dead.origin}">Dead</a>`, onTestFinished);
    expect(await click('Dead')).toContain('ERR_CONNECTION_REFUSED');
    expect(await mcp.act(`navigate("${dead.origin}/x")`)).toContain('ERR_CONNECTION_REFUSED');
    expect(await mcp.act('navigate("no such place")')).toMatch(
      said('errors/browser/bad-address', { url: 'no such place' }),
    );
    await recovers();
    const kill = (fits) => {
      // Unlike process.kill, this does not mind a process that has just ended by itself.
      const pids = processesUsing(folder).flatMap(({ pid, line }) => (fits(line) ? String(pid) : []));
      spawnSync('kill', ['-KILL', ...pids]);
    };
    kill((line) => line.includes('--type=renderer'));
    await expect.poll(mcp.observe, PATIENTLY).toContain('crashed');
    await recovers();
    kill((line) => line.includes('--remote-debugging-pipe') && !line.includes('--type='));
    await expect.poll(mcp.observe, PATIENTLY).toContain('The browser has closed or was killed');
    await recovers();
  });

  test('no browser outlives SIGKILL, and the next run removes its profile', async ({ expect, onTestFinished }) => {
    const { folder, mcp } = await onPage('<p>A page that is left open</p>', onTestFinished);
    expect(processesUsing(folder)).not.toEqual([]);
    process.kill(mcp.pid, 'SIGKILL');
    await expect.poll(() => processesUsing(folder), PATIENTLY).toEqual([]);
    expect((await errand(['observe'], { env: { TMPDIR: folder } })).code).toBe(0);
    expect(readdirSync(folder).filter((name) => /errand-browser|chrom/i.test(name))).toEqual([]);
    expect(processesUsing(folder)).toEqual([]);
  });
});

test.each([
  [['--url', 'http://'], {}, 'is not a web address'],
  [['--viewport', 'big'], {}, 'WIDTHxHEIGHT'],
  [['--as', 'nobody'], {}, 'errand login'],
  [[], { ERRAND_BROWSER: '/no/such/browser' }, 'ERRAND_BROWSER'],
  [[], { ERRAND_BROWSER: 'false' }, 'did not start'],
])('observe %j %j says what is wrong', async (args, env, advice) => {
  const { code, stderr } = await errand(['observe', ...args], { env });
  expect([code, stderr]).toEqual([2, expect.stringContaining(advice)]);
  expect(stderr).not.toMatch(/\n\s+at /);
});
