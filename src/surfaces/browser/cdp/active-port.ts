import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const CHANNELS = ['', 'Beta', 'Dev', 'Canary'];

/** Where Chrome, Edge, Brave and Chromium keep their user's data, unless told otherwise. */
export function usualDataFolders(env = process.env): string[] {
  const home = homedir();
  const inChannels = (name: string) => CHANNELS.map((channel) => `${name} ${channel}`.trim());
  const brave = 'BraveSoftware/Brave-Browser';
  if (process.platform === 'darwin') {
    const names = [...inChannels('Google/Chrome'), ...inChannels('Microsoft Edge'), brave, 'Chromium'];
    return names.map((name) => join(home, 'Library/Application Support', name));
  }
  if (process.platform === 'win32') {
    const names = [
      ...inChannels('Google/Chrome'),
      'Google/Chrome SxS',
      ...inChannels('Microsoft/Edge'),
      brave,
      'Chromium',
    ];
    return names.map((name) => join(env.LOCALAPPDATA ?? join(home, 'AppData/Local'), name, 'User Data'));
  }
  const chrome = ['', '-beta', '-unstable', '-canary'].map((channel) => `google-chrome${channel}`);
  const edge = ['', '-beta', '-dev'].map((channel) => `microsoft-edge${channel}`);
  const config = env.CHROME_CONFIG_HOME || env.XDG_CONFIG_HOME || join(home, '.config');
  return [
    ...[...chrome, ...edge, brave, 'chromium'].map((name) => join(config, name)),
    join(home, 'snap/chromium/common/chromium'),
    join(home, '.var/app/com.google.Chrome/config/google-chrome'),
  ];
}

/** The sockets that browsers have noted in `DevToolsActivePort` in these folders, the newest first. */
export function activeSockets(folders: string[]): URL[] {
  const noted = folders.flatMap((folder) => {
    try {
      const file = join(folder, 'DevToolsActivePort');
      const [, port, path] = /^(\d+)\r?\n(\/devtools\/browser\S*)/.exec(readFileSync(file, 'utf8')) ?? [];
      return path ? { socket: new URL(`ws://127.0.0.1:${port}${path}`), at: statSync(file).mtimeMs } : [];
    } catch {
      // That browser is not installed, or has never been debugged.
      return [];
    }
  });
  return noted.sort((a, b) => b.at - a.at).map(({ socket }) => socket);
}
