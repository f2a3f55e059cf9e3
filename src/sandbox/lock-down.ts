import childProcess from 'node:child_process';
import dgram from 'node:dgram';
import { constants } from 'node:fs';
import net from 'node:net';

function refuse(): never {
  throw new Error('The sandbox does not allow this.');
}

function disable(owner: object, ...names: string[]): void {
  for (const name of names) Object.defineProperty(owner, name, { value: refuse, writable: false, configurable: false });
}

/**
 * Closes what Node's permission flags leave open: the network, signals, and ways to load more of Node.
 * It runs before Pyodide loads, so that Pyodide never holds the real functions.
 */
export function lockDown(): void {
  disable(globalThis, 'fetch', 'WebSocket');
  disable(net.Socket.prototype, 'connect');
  disable(net.Server.prototype, 'listen');
  disable(dgram.Socket.prototype, 'bind', 'connect', 'send');
  disable(childProcess, 'spawn', 'spawnSync');
  disable(process, 'kill', '_kill', '_debugProcess', '_linkedBinding', 'dlopen', 'getBuiltinModule');
  // Pyodide asks for the file flags as it starts, and the permission flags would refuse that.
  Object.defineProperty(process, 'binding', { value: () => ({ fs: constants }), writable: false, configurable: false });
}
