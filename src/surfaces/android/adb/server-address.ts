import { ErrandError } from '../../../core/errors.ts';

export interface ServerAddress {
  socket: { host: string; port: number } | { path: string };
  /** As adb writes it. */
  text: string;
  /** adb can start a server here. */
  local: boolean;
}

const DEFAULT_PORT = '5037';
const LOOPBACK = ['localhost', '127.0.0.1', '::1'];

/** Where the adb server listens, by the variables that adb itself reads. */
export function serverAddress(env: NodeJS.ProcessEnv): ServerAddress {
  const fallback = `tcp:${env.ANDROID_ADB_SERVER_ADDRESS || 'localhost'}:${env.ANDROID_ADB_SERVER_PORT || DEFAULT_PORT}`;
  const text = env.ADB_SERVER_SOCKET || fallback;

  const [, family, path] = /^local(filesystem|abstract)?:(.+)$/.exec(text) ?? [];
  if (path) return { socket: { path: family === 'abstract' ? `\0${path}` : path }, text, local: true };

  const [, bracketed, bare, digits] = /^tcp:(?:(?:\[(.+)\]|([^:]*)):)?(\d+)$/.exec(text) ?? [];
  const port = Number(digits);
  if (!(port >= 1 && port <= 65_535)) {
    const variable = env.ADB_SERVER_SOCKET ? 'ADB_SERVER_SOCKET' : 'ANDROID_ADB_SERVER_ADDRESS or _PORT';
    throw new ErrandError(
      'input',
      `${variable} gives "${text}", which is not an adb server's address. Write tcp:PORT, tcp:HOST:PORT or localfilesystem:PATH.`,
    );
  }
  const host = bracketed || bare || 'localhost';
  // Node may resolve `localhost` to ::1, and adb listens on IPv4.
  return { socket: { host: host === 'localhost' ? '127.0.0.1' : host, port }, text, local: LOOPBACK.includes(host) };
}
