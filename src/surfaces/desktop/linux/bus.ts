import type { EventEmitter } from 'node:events';
import { connect, type Socket } from 'node:net';
import dbus from '@homebridge/dbus-native';
import { ErrandError } from '../../../core/errors.ts';
import { NotResponding } from '../backend.ts';

const DEADLINE_MS = 5000;

interface Request {
  destination: string;
  path: string;
  interface: string;
  member: string;
  signature?: string;
  body?: unknown[];
}

interface Client {
  connection: EventEmitter;
  invoke(request: Request, answered: (error: unknown, ...values: unknown[]) => void): void;
}

const { createClient } = dbus as unknown as {
  createClient(options: { stream: Socket; authMethods: string[] }): Client;
};

/** A connection to a D-Bus bus on a Unix socket, with a deadline on every call. */
export class Bus {
  private readonly socket: Socket;
  private readonly client: Client;
  private readonly waiting = new Set<(error: Error) => void>();

  static async connect(address: string): Promise<Bus> {
    const [, kind, place] = address.match(/unix:(?:[^;]*,)?(path|abstract)=([^,;]+)/) ?? [];
    if (!place) throw new Error(`"${address}" names no Unix socket`);
    const socket = connect((kind === 'abstract' ? '\0' : '') + decodeURIComponent(place));
    await new Promise((resolve, reject) => socket.once('connect', resolve).once('error', reject));
    return new Bus(socket);
  }

  private constructor(socket: Socket) {
    this.socket = socket;
    this.client = createClient({ stream: socket, authMethods: ['EXTERNAL'] });
    this.client.connection.on('error', () => this.close());
    socket.on('close', () => this.close());
  }

  /** The first value of the reply, or nothing if the reply is an error, as it is for a widget that is gone. */
  async call<Value>(request: Request): Promise<Value | undefined> {
    return (await this.callForAll<[Value]>(request))?.[0];
  }

  callForAll<Values>(request: Request): Promise<Values | undefined> {
    return new Promise((resolve, reject) => {
      const fail = (error: Error) => {
        finish();
        reject(error);
      };
      const timer = setTimeout(() => fail(new NotResponding()), DEADLINE_MS);
      const finish = () => {
        clearTimeout(timer);
        this.waiting.delete(fail);
      };
      this.waiting.add(fail);
      if (this.socket.destroyed) return this.close();
      this.batch();
      this.client.invoke(request, (error, ...values) => {
        finish();
        resolve(error ? undefined : (values as Values));
      });
    });
  }

  close(): void {
    this.socket.destroy();
    for (const fail of this.waiting) {
      fail(new ErrandError('surface', 'The accessibility bus has closed, as it does when the desktop session ends.'));
    }
  }

  /** Calls made in one turn of the event loop leave in one write. */
  private batch(): void {
    if (this.socket.writableCorked) return;
    this.socket.cork();
    process.nextTick(() => this.socket.uncork());
  }
}
