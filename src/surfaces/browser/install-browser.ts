import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createWriteStream, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import ms from 'ms';
import { ErrandError, errorText, explainFileError } from '../../core/errors.ts';
import type { Reporter } from '../../core/reporter.ts';
import { fetchWith } from '../../util/network.ts';
import { findBrowser, findProgram, noBrowserAdvice, testingBuild } from './find-browser.ts';
import type { BrowserSettings } from './settings.ts';

const RELEASES = 'https://googlechromelabs.github.io/chrome-for-testing/last-known-good-versions-with-downloads.json';
const INSTALL_MS = ms('15 minutes');

const PACKAGE_COMMANDS = [
  ['apt-get update', 'apt-get install -y --no-install-recommends chromium'],
  ['dnf install -y chromium'],
  ['apk add chromium'],
  ['pacman -S --noconfirm chromium'],
  ['zypper --non-interactive install chromium'],
].map((commands) => commands.map((command) => command.split(' ')));

interface Releases {
  channels: { Stable: { downloads: { chrome: { platform: string; url: string }[] } } };
}

interface Way {
  what: string;
  install(): Promise<void>;
}

async function get(url: string, deadlineMs: number): Promise<Response> {
  const response = await fetchWith(process.env)(url, { signal: AbortSignal.timeout(deadlineMs) });
  if (!response.ok) throw new Error(`${new URL(url).host} answered ${response.status}`);
  return response;
}

async function download(url: string, path: string, reporter: Reporter): Promise<void> {
  const response = await get(url, INSTALL_MS);
  const total = Number(response.headers.get('content-length'));
  await pipeline(async function* () {
    let done = 0;
    for await (const chunk of response.body as unknown as AsyncIterable<Uint8Array>) {
      done += chunk.length;
      if (total) reporter.progress('Chrome for Testing', done, total, 'bytes');
      yield chunk;
    }
  }, createWriteStream(path));
}

function chromeForTesting(cache: string, reporter: Reporter): Way | undefined {
  const build = testingBuild(cache);
  if (!build) return undefined;
  const run = promisify(execFile);
  async function install({ platform, folder, program }: NonNullable<typeof build>): Promise<void> {
    const releases = (await (
      await get(process.env.CHROME_FOR_TESTING_RELEASES ?? RELEASES, 15_000)
    ).json()) as Releases;
    const url = releases.channels.Stable.downloads.chrome.find((one) => one.platform === platform)?.url;
    if (!url) throw new Error(`there is no build for ${platform}`);
    mkdirSync(dirname(folder), { recursive: true });
    const draft = mkdtempSync(`${folder}-`);
    try {
      const archive = join(draft, 'chrome.zip');
      await download(url, archive, reporter);
      if (process.platform === 'linux') await run('unzip', ['-q', archive, '-d', draft]);
      else await run('tar', ['-xf', archive, '-C', draft]);
      // On a bare Linux it lacks libraries, which only the system's package brings along.
      const unpacked = join(draft, basename(folder));
      if (process.platform === 'linux')
        await run(join(unpacked, basename(program)), ['--version'], { timeout: 30_000 });
      rmSync(folder, { recursive: true, force: true });
      renameSync(unpacked, folder);
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }
  return { what: `Chrome for Testing into ${build.folder}`, install: () => install(build) };
}

function systemPackage(reporter: Reporter): Way | undefined {
  const commands = PACKAGE_COMMANDS.find(([first]) => process.platform === 'linux' && findProgram(first?.[0] ?? ''));
  if (!commands) return undefined;
  const sudo = process.getuid?.() === 0 ? [] : reporter.confirm ? ['sudo'] : ['sudo', '-n'];
  async function install(): Promise<void> {
    for (const command of commands ?? []) {
      const [program = '', ...args] = [...sudo, ...command];
      const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
      const [code] = await once(spawn(program, args, { stdio: ['ignore', 2, 2], env, timeout: INSTALL_MS }), 'exit');
      if (code !== 0) throw new Error(`"${command.join(' ')}" failed`);
    }
  }
  return { what: `the system's Chromium package (${[...sudo, ...(commands.at(-1) ?? [])].join(' ')})`, install };
}

/** Finds a browser, or else installs one, asking first if there is someone to ask. */
export async function ensureBrowser(
  settings: Pick<BrowserSettings, 'browser'>,
  { cache, reporter }: { cache: string; reporter: Reporter },
): Promise<string> {
  const found = findBrowser(settings, cache);
  if (found) return found;
  if (settings.browser) throw new ErrandError('setup', noBrowserAdvice(settings));
  for (const way of [chromeForTesting(cache, reporter), systemPackage(reporter)]) {
    if (!way || (await reporter.confirm?.(`No browser was found. Install ${way.what}?`)) === false) continue;
    reporter.notice(`Installing ${way.what}.`);
    try {
      await way.install();
    } catch (error) {
      reporter.notice(`That did not work: ${errorText(explainFileError(error)).trim()}`);
    }
    const installed = findBrowser(settings, cache);
    if (installed) return installed;
  }
  throw new ErrandError(
    'setup',
    'No browser could be installed. Install Chrome, Chromium or Edge yourself, or name one in ERRAND_BROWSER.',
  );
}
