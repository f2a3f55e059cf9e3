import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { programFolders } from '../../util/program-folders.ts';
import type { BrowserSettings } from './settings.ts';

const COMMANDS = ['google-chrome-stable', 'google-chrome', 'chromium', 'chromium-browser', 'microsoft-edge', 'chrome'];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_APPS = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

/** Chrome for Testing's name for each platform, and the program in its archive. */
const TESTING_BUILDS: Record<string, [platform: string, program: string]> = {
  'linux-x64': ['linux64', 'chrome'],
  'darwin-x64': ['mac-x64', 'Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing'],
  'darwin-arm64': ['mac-arm64', 'Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing'],
  'win32-x64': ['win64', 'chrome.exe'],
  'win32-arm64': ['win64', 'chrome.exe'],
};

/** Where we install Chrome for Testing, if there is a build for this machine. */
export function testingBuild(cache: string): { platform: string; folder: string; program: string } | undefined {
  const [platform, program] = TESTING_BUILDS[`${process.platform}-${process.arch}`] ?? [];
  const folder = join(cache, 'browser', `chrome-${platform}`);
  return platform && program ? { platform, folder, program: join(folder, program) } : undefined;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function findProgram(name: string): string | undefined {
  if (/[\\/]/.test(name)) return isProgram(name) ? resolve(name) : undefined;
  const names = process.platform === 'win32' ? [name, `${name}.exe`] : [name];
  return programFolders(process.env)
    .flatMap((folder) => names.map((one) => join(folder, one)))
    .find(isProgram);
}

function usualPlaces(): string[] {
  if (process.platform === 'darwin') {
    const folders = ['/Applications', join(homedir(), 'Applications')];
    return MAC_APPS.flatMap((app) => folders.map((folder) => `${folder}/${app}.app/Contents/MacOS/${app}`));
  }
  if (process.platform !== 'win32') return ['/opt/google/chrome/chrome', '/opt/microsoft/msedge/msedge'];
  const folders = ['PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA'].flatMap((name) => process.env[name] ?? []);
  return WINDOWS_APPS.flatMap((app) => folders.map((folder) => join(folder, app)));
}

/** The browser that the settings name, or else the first Chrome, Chromium or Edge on this machine. */
export function findBrowser(settings: Pick<BrowserSettings, 'browser'>, cache: string): string | undefined {
  if (settings.browser) return findProgram(settings.browser);
  const installed = testingBuild(cache)?.program;
  for (const candidate of [...COMMANDS, ...usualPlaces(), ...(installed ? [installed] : [])]) {
    const program = findProgram(candidate);
    if (program) return program;
  }
  return undefined;
}

export const noBrowserAdvice = ({ browser }: Pick<BrowserSettings, 'browser'>): string =>
  browser
    ? `The browser ${browser} is not a program that can be run. Correct ERRAND_BROWSER or --browser.`
    : 'No Chrome, Chromium or Edge was found. Install one, let "errand demo" install one, or name it in ERRAND_BROWSER.';
