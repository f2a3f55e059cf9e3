import { AdbServerClient } from '@yume-chan/adb';
import { AdbServerNodeTcpConnector } from '@yume-chan/adb-server-node-tcp';
import pTimeout from 'p-timeout';
import { ErrandError, errorCode, errorText } from '../../../core/errors.ts';
import type { ServerAddress } from './server-address.ts';

const ANSWER_MS = 5000;

export interface ListedDevice {
  serial: string;
  /** `device` when it is ready; otherwise `offline`, `unauthorized`, `no permissions …`, `recovery` and so on. */
  state: string;
}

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
  const client = new AdbServerClient(new AbortableConnector(address, sockets.signal));
  try {
    const message = `no answer in ${deadlineMs / 1000} s`;
    return await pTimeout(work(client), { milliseconds: deadlineMs, signal, message });
  } finally {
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
