import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, describe, expect, test, vi } from 'vitest';
import { findBrowser, findProgram, testingBuild } from '../../src/surfaces/browser/find-browser.ts';
import { ensureBrowser } from '../../src/surfaces/browser/install-browser.ts';
import { tempDir } from '../support/cli.ts';
import { serveSite } from '../support/site.ts';

const folder = tempDir({ 'chrome-linux64/chrome': '#!/bin/sh\necho Chrome' });
const site = await serveSite({
  '*': (_request, response, { pathname, origin }) => {
    const chrome = [{ platform: 'linux64', url: `${origin}/chrome.zip?${pathname}` }];
    response.end(JSON.stringify({ channels: { Stable: { downloads: { chrome } } } }));
  },
  '/chrome.zip': (_request, response, { search }) => {
    response.end(readFileSync(join(folder, 'chrome.zip')).subarray(0, search === '?/cut' ? 100 : undefined));
  },
});
afterAll(() => site.close());
afterEach(() => vi.unstubAllEnvs());

/** A machine with `unzip`, no browser and no package manager, whose list of releases is our own server's. */
function bareMachine(releases, agrees = true) {
  const [bin, cache, questions] = [tempDir(), tempDir(), []];
  chmodSync(join(folder, 'chrome-linux64', 'chrome'), 0o755);
  execFileSync('zip', ['-qr', 'chrome.zip', 'chrome-linux64'], { cwd: folder });
  symlinkSync(findProgram('unzip'), join(bin, 'unzip'));
  vi.stubEnv('PATH', bin);
  vi.stubEnv('CHROME_FOR_TESTING_RELEASES', site.origin + releases);
  const confirm = async (question) => questions.push(question) > 0 && agrees;
  return {
    cache,
    questions,
    ensure: () => ensureBrowser({}, { cache, reporter: { notice() {}, progress() {}, confirm } }),
  };
}

const isBrowserOffPath = ['/opt/google/chrome/chrome', '/opt/microsoft/msedge/msedge'].some(findProgram);

describe.skipIf(testingBuild('')?.platform !== 'linux64' || isBrowserOffPath)('with no browser', () => {
  test("one is fetched through the environment's proxy", async () => {
    const { ensure } = bareMachine('/whole');
    // The site also answers a request that names another host, as a proxy would.
    vi.stubEnv('http_proxy', site.origin);
    vi.stubEnv('CHROME_FOR_TESTING_RELEASES', 'http://releases.test/whole');
    await ensure();
    expect(site.hits).toContain('http://releases.test/whole');
  });

  test('one is installed after asking, and found from then on', async () => {
    const { cache, questions, ensure } = bareMachine('/whole');
    expect(await ensure()).toBe(join(cache, 'browser', 'chrome-linux64', 'chrome'));
    await ensure();
    expect(questions).toEqual([expect.stringContaining('Install Chrome for Testing')]);
  });

  test('a cut download leaves nothing behind', async () => {
    const { cache, ensure } = bareMachine('/cut');
    await expect(ensure()).rejects.toThrow('No browser could be installed');
    expect(readdirSync(join(cache, 'browser'))).toEqual([]);
  });

  test('nothing is fetched after a no', async () => {
    const { cache, ensure } = bareMachine('/declined', false);
    await expect(ensure()).rejects.toThrow('ERRAND_BROWSER');
    expect(site.hits).not.toContain('/declined');
    expect(findBrowser({}, cache)).toBeUndefined();
  });
});

test.skipIf(process.platform === 'win32')('with no PATH, programs are looked for where a shell would look', () => {
  vi.stubEnv('PATH', undefined);
  expect(findProgram('sh')).toMatch(/\/bin\/sh$/);
});
