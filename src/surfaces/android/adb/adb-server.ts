import { AdbServerClient } from '@yume-chan/adb';
import { AdbServerNodeTcpConnector } from '@yume-chan/adb-server-node-tcp';
import { ErrandError, errorCode, errorText } from '../../../core/errors.ts';
import type { ServerAddress } from './server-address.ts';

const ANSWER_MS = 5000;

export interface ListedDevice {
  serial: string;
  /** `device` when it is ready; otherwise `offline`, `unauthorized`, `no permissions …`, `recovery` and so on. */
  state: string;
}

export class DeadlinePassed extends Error {}

class AbortableConnector extends AdbServerNodeTcpConnector {
  readonly #signal: AbortSignal;

  constructor(address: ServerAddress, signal: AbortSignal) {
    super(address.socket);
    this.#signal = signal;
  }

  override connect(): Promise<AdbServerClient.ServerConnection> {
    return super.connect({ signal: this.#signal });
  }
}

/** Runs `work` with a client whose sockets are all closed when it ends, is cancelled or is late. */
export async function withServer<T>(
  address: ServerAddress,
  { deadlineMs, signal }: { deadlineMs: number; signal?: AbortSignal },
  work: (client: AdbServerClient) => Promise<T>,
): Promise<T> {
  signal?.throwIfAborted();
  const sockets = new AbortController();
  let stop: (reason: unknown) => void = () => {};
  const stopped = new Promise<never>((_, reject) => {
    stop = reject;
  });
  const cancel = () => stop(signal?.reason);
  const timer = setTimeout(() => stop(new DeadlinePassed(`no answer in ${deadlineMs / 1000} s`)), deadlineMs);
  signal?.addEventListener('abort', cancel);
  try {
    return await Promise.race([work(new AdbServerClient(new AbortableConnector(address, sockets.signal))), stopped]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', cancel);
    sockets.abort();
  }
}

/** Devices in every state, which the library's own list is not. Undefined if no server is listening. */
export async function listDevices(address: ServerAddress): Promise<ListedDevice[] | undefined> {
  try {
    const table = await withServer(address, { deadlineMs: ANSWER_MS }, async (client) =>
      (await client.createConnection('host:devices')).readString(),
    );
    return [...table.matchAll(/^(.+)\t(.+)$/gm)].map(([, serial = '', state = '']) => ({ serial, state }));
  } catch (error) {
    if (['ECONNREFUSED', 'ENOENT'].includes(errorCode(error) ?? '')) return undefined;
    throw new ErrandError(
      'setup',
      `No working adb server is at ${address.text} (${errorText(error)}). Check ADB_SERVER_SOCKET, or restart it with \`adb kill-server\`.`,
      { cause: error },
    );
  }
}
