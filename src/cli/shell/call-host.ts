// `errand act` loads this file and little else, so it imports only what it cannot do without.
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { homeFolder } from '../../config/home-folder.ts';
import { ErrandError } from '../../core/errors.ts';
import { printable } from '../printable.ts';
import { type Address, type Answer, addressFile, DEFAULT_NAME, type Line, type Request, VERSION } from './protocol.ts';

const SILENCE_MS = 60_000;

export class NotOpen extends ErrandError {
  constructor(name: string) {
    const [which, flag] = name === DEFAULT_NAME ? ['', ''] : [` named "${name}"`, ` --name ${name}`];
    super(
      'input',
      `No workspace${which} is open. It may have ended while idle. Open one with "errand open URL${flag}".`,
    );
  }
}

export function checkName(name: string): string {
  if (/^[\w][\w.-]{0,63}$/.test(name)) return name;
  throw new ErrandError('input', '--name takes up to 64 letters, digits and _ . -, such as "shop".');
}

export function readAddress(name: string): Address | undefined {
  try {
    return JSON.parse(readFileSync(addressFile(homeFolder(process.env), name), 'utf8'));
  } catch {
    return undefined;
  }
}

/** Puts a request to the process that holds the workspace. Throws `NotOpen` if there is none. */
export function callHost(name: string, request: Request): Promise<Answer> {
  const address = readAddress(checkName(name));
  if (!address) return Promise.reject(new NotOpen(name));
  const { version, pid, token } = address;
  return new Promise((resolve, reject) => {
    const socket = connect(address.socket).setEncoding('utf8');
    let isConnected = false;
    let unread = '';
    const fail = (text: string) => reject(new ErrandError('surface', text));
    socket.on('connect', () => {
      isConnected = true;
      if (version === VERSION) return void socket.write(`${JSON.stringify({ token, ...request })}\n`);
      fail(`Another version of Errand holds this workspace. End process ${pid}, and open it again.`);
      socket.destroy();
    });
    socket.on('data', (chunk: string) => {
      const lines = chunk.split('\n');
      lines[0] = unread + lines[0];
      unread = lines.pop() ?? '';
      for (const line of lines.map((text): Line => JSON.parse(text))) {
        if ('answer' in line) resolve(line.answer);
        else if ('fault' in line) reject(new ErrandError(line.fault.kind, line.fault.message));
        else if (line.notice) process.stderr.write(`${printable(line.notice)}\n`);
      }
    });
    socket.setTimeout(SILENCE_MS, () => {
      fail(`The workspace has not answered for a minute, so a call may or may not have been made. End process ${pid}.`);
      socket.destroy();
    });
    socket
      .on('error', () => {})
      .on('close', () => {
        if (isConnected) fail('The workspace ended before it answered, so a call may or may not have been made.');
        else reject(new NotOpen(name));
      });
  });
}
