declare module 'x11' {
  import type { EventEmitter } from 'node:events';
  import type { Socket } from 'node:net';

  export interface XTest {
    FakeInput(type: number, detail: number, time: number, root: number, x: number, y: number): void;
  }

  export interface Client extends EventEmitter {
    stream?: Socket;
    screenNum: number | string;
    AllocID(): number;
    CreateWindow(id: number, parent: number, x: number, y: number, width: number, height: number): void;
    DestroyWindow(id: number): void;
    ChangeKeyboardMapping(first: number, keysymsPerCode: number, keysyms: number[]): void;
    SendClientMessage(destination: number, window: number, type: number, format: 32, data: number[]): void;
  }

  export interface Display {
    client: Client;
    screen: { root: number }[];
    min_keycode: number;
    max_keycode: number;
    resource_mask: number;
  }

  const x11: {
    createClient(options: { display: string; shm: false }, ready: (error: unknown, display: Display) => void): Client;
  };
  export default x11;
}
