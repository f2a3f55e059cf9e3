import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ErrandError } from '../../../core/errors.ts';
import { programFolders } from '../../../util/program-folders.ts';
import type { ServerAddress } from './server-address.ts';

const START_MS = 15_000;

export const ADB_MISSING =
  'The adb program was not found. Install the Android platform tools (`apt install adb`, `brew install android-platform-tools` or `winget install Google.PlatformTools`), and put adb on PATH or set ANDROID_HOME.';

/** adb on PATH, or in an Android SDK. */
export function findAdb(env: NodeJS.ProcessEnv): string | undefined {
  const { ANDROID_HOME, ANDROID_SDK_ROOT, LOCALAPPDATA, HOME = homedir() } = env;
  const sdks = [
    ANDROID_HOME,
    ANDROID_SDK_ROOT,
    join(HOME, 'Android', 'Sdk'),
    join(HOME, 'Library', 'Android', 'sdk'),
    LOCALAPPDATA && join(LOCALAPPDATA, 'Android', 'Sdk'),
  ];
  return [...programFolders(env), ...sdks.map((sdk) => sdk && join(sdk, 'platform-tools'))]
    .flatMap((folder) => (folder ? [join(folder, process.platform === 'win32' ? 'adb.exe' : 'adb')] : []))
    .find((path) => existsSync(path));
}

/** The server outlives Errand, as it outlives any adb command: other tools share it. */
export async function startAdbServer({ socket, text }: ServerAddress, env: NodeJS.ProcessEnv): Promise<void> {
  const program = findAdb(env);
  if (!program) throw new ErrandError('setup', ADB_MISSING);
  // adb takes an address with a host name for a remote one, and refuses to start a server there.
  const listen = 'port' in socket ? `tcp:${socket.port}` : text;
  const child = spawn(program, ['-L', listen, 'start-server'], { env, stdio: 'ignore', timeout: START_MS });
  const [code] = await once(child, 'exit').catch(() => []);
  if (code !== 0) {
    throw new ErrandError('setup', `${program} could not start its server. Run \`adb start-server\` to see why.`);
  }
}
