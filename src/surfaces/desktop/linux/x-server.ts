import pTimeout from 'p-timeout';
import x11, { type Client, type Display, type XTest } from 'x11';
import { ErrandError, errorText } from '../../../core/errors.ts';

const DEADLINE_MS = 10_000;

interface Replies {
  require: XTest;
  InternAtom: number;
  GetProperty: { data: Buffer };
  GetGeometry: { xPos: number; yPos: number; width: number; height: number };
  GetWindowAttributes: { klass: number; mapState: number; overrideRedirect: number };
  TranslateCoordinates: { child: number; destX: number; destY: number };
  QueryTree: { parent: number; children: number[] };
  QueryPointer: { keyMask: number };
  GetKeyboardMapping: number[][];
  GetImage: { data: Buffer };
}

const lost = () => new ErrandError('surface', 'The X display has closed or stopped answering. Start it again.');

/** A connection to the X server, with a deadline on every request. */
export class XServer {
  readonly display: Display;
  readonly root: number;
  private readonly waiting = new Set<(error: Error) => void>();
  private readonly atoms = new Map<string, Promise<number | undefined>>();
  private closed = false;

  static async connect(): Promise<XServer> {
    const display = process.env.DISPLAY;
    const wayOut = 'Run Errand inside a desktop session, or start a virtual one with Xvfb and set DISPLAY.';
    if (!display) throw new ErrandError('setup', `There is no display: DISPLAY is not set. ${wayOut}`);
    let client: Client | undefined;
    const connecting = new Promise<Display>((resolve, reject) => {
      client = x11.createClient({ display, shm: false }, (error, opened) => (error ? reject(error) : resolve(opened)));
      client.on('error', reject);
    });
    try {
      return new XServer(await pTimeout(connecting, { milliseconds: DEADLINE_MS, message: 'no answer' }));
    } catch (error) {
      client?.stream?.destroy();
      throw new ErrandError('setup', `Cannot open the display "${display}" (${errorText(error).trim()}). ${wayOut}`);
    }
  }

  private constructor(display: Display) {
    this.display = display;
    this.root = (display.screen[Number(display.client.screenNum)] ?? display.screen[0])?.root ?? 0;
    display.client.stream?.on('close', () => this.close());
  }

  /** The reply, or nothing if the server refuses, as it does for a window that has just closed. */
  ask<Name extends keyof Replies>(name: Name, ...args: unknown[]): Promise<Replies[Name] | undefined> {
    if (this.closed) return Promise.reject(lost());
    const reply = new Promise<Replies[Name] | undefined>((resolve, reject) => {
      this.waiting.add(reject);
      const answered = (error: unknown, value: Replies[Name]) => {
        this.waiting.delete(reject);
        resolve(error ? undefined : value);
        return true;
      };
      Reflect.apply(Reflect.get(this.display.client, name), this.display.client, [...args, answered]);
    });
    return pTimeout(reply, { milliseconds: DEADLINE_MS, fallback: () => Promise.reject(lost()) });
  }

  async atom(name: string): Promise<number> {
    if (!this.atoms.has(name)) this.atoms.set(name, this.ask('InternAtom', false, name));
    return (await this.atoms.get(name)) ?? 0;
  }

  async property(window: number, name: string): Promise<Buffer> {
    return (await this.ask('GetProperty', 0, window, await this.atom(name), 0, 0, 4096))?.data ?? Buffer.alloc(0);
  }

  async numbers(window: number, name: string): Promise<number[]> {
    const data = await this.property(window, name);
    return Array.from({ length: data.length >> 2 }, (_, index) => data.readUInt32LE(index * 4));
  }

  /** Whether the window's `_NET_WM_WINDOW_TYPE` is one of these. */
  async isOfType(window: number, ...types: string[]): Promise<boolean> {
    const own = await this.numbers(window, '_NET_WM_WINDOW_TYPE');
    const wanted = await Promise.all(types.map((type) => this.atom(`_NET_WM_WINDOW_TYPE_${type}`)));
    return wanted.some((atom) => own.includes(atom));
  }

  close(): void {
    this.closed = true;
    this.display.client.stream?.destroy();
    for (const reject of this.waiting) reject(lost());
    this.waiting.clear();
  }
}
