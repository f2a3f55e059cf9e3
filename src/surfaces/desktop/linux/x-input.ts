import { setTimeout as sleep } from 'node:timers/promises';
import type { XTest } from 'x11';
import type { Point } from '../../../core/screen.ts';
import type { Chord, Input, Modifier } from '../backend.ts';
import { awaitManager } from './await-manager.ts';
import { keysymOf } from './keysyms.ts';
import type { XServer } from './x-server.ts';

const [KEY_DOWN, KEY_UP, BUTTON_DOWN, BUTTON_UP, MOTION] = [2, 3, 4, 5, 6];
const BUTTONS = { left: 1, right: 3, wheelUp: 4, wheelDown: 5, wheelLeft: 6, wheelRight: 7 };
const CAPS_LOCK_OR_OTHER_LAYOUT = 0x6002;
const DRAG_STEPS = 12;
/** Programs learn of a new key mapping a little after the server does. */
const REMAP_MS = 100;

/** The pointer and the keyboard, through XTEST. */
export class XInput implements Input {
  private readonly server: XServer;
  private readonly xtest: XTest;
  /** Keys that the layout leaves unused, and that now stand for characters that it lacks. */
  private readonly spareInUse = new Set<number>();

  constructor(server: XServer, xtest: XTest) {
    this.server = server;
    this.xtest = xtest;
  }

  async move({ x, y }: Point): Promise<void> {
    this.xtest.FakeInput(MOTION, 0, 0, this.server.root, x, y);
    await this.flush();
  }

  async click(point: Point, button: 'left' | 'right', count: number, held: Modifier[]): Promise<void> {
    // A menu takes no click on an item that the pointer has not moved over.
    await this.move({ x: point.x + 1, y: point.y });
    await this.move(point);
    const codes = await this.codesOf(held);
    for (const code of codes) this.send(KEY_DOWN, code);
    try {
      await this.tapButton(BUTTONS[button], count);
    } finally {
      for (const code of codes) this.send(KEY_UP, code);
    }
    if (codes.length > 0) await this.flush();
  }

  async drag(from: Point, to: Point): Promise<void> {
    await this.move(from);
    this.send(BUTTON_DOWN, BUTTONS.left);
    for (let step = 1; step <= DRAG_STEPS; step++) {
      const along = (start: number, end: number) => Math.round(start + ((end - start) * step) / DRAG_STEPS);
      await this.move({ x: along(from.x, to.x), y: along(from.y, to.y) });
      await sleep(25);
    }
    await sleep(150);
    this.send(BUTTON_UP, BUTTONS.left);
    await this.flush();
  }

  async wheel(point: Point, across: number, down: number): Promise<void> {
    await this.move(point);
    await this.tapButton(across < 0 ? BUTTONS.wheelLeft : BUTTONS.wheelRight, Math.abs(across));
    await this.tapButton(down < 0 ? BUTTONS.wheelUp : BUTTONS.wheelDown, Math.abs(down));
  }

  press({ modifiers, key }: Chord): Promise<void> {
    return this.tapKeys([keysymOf(key)], modifiers);
  }

  type(text: string): Promise<void> {
    return this.tapKeys([...text].map(keysymOf), []);
  }

  /** Makes those keys unused again. */
  async restore(): Promise<void> {
    for (const code of this.spareInUse) this.server.display.client.ChangeKeyboardMapping(code, 2, [0, 0]);
    if (this.spareInUse.size > 0) await awaitManager(this.server);
    await this.flush();
  }

  private async codesOf(modifiers: Modifier[]): Promise<number[]> {
    if (modifiers.length === 0) return [];
    const { min_keycode: first, max_keycode: last } = this.server.display;
    const layout = (await this.server.ask('GetKeyboardMapping', first, last - first + 1)) ?? [];
    return layout.flatMap(([keysym], index) =>
      modifiers.some((name) => keysymOf(name) === keysym) ? first + index : [],
    );
  }

  private async tapKeys(keysyms: number[], modifiers: Modifier[]): Promise<void> {
    const { min_keycode: first, max_keycode: last, client } = this.server.display;
    const layout = (await this.server.ask('GetKeyboardMapping', first, last - first + 1)) ?? [];
    const trusted = modifiers.length > 0 || !((await this.flush()) & CAPS_LOCK_OR_OTHER_LAYOUT);
    const spare = layout.flatMap((row, index) =>
      this.spareInUse.has(first + index) || !row.some(Boolean) ? [first + index] : [],
    );
    const codeAt = (level: number, keysym: number): number[] => {
      const index = layout.findIndex((row, at) => row[level] === keysym && !spare.includes(first + at));
      return index < 0 ? [] : [first + index];
    };
    const held = modifiers.flatMap((name) => codeAt(0, keysymOf(name)));
    const inLayout = (keysym: number): number[] => {
      if (!trusted && keysym < 0xff00) return [];
      const [plain, shifted] = [codeAt(0, keysym), codeAt(1, keysym)];
      return plain.length > 0 || shifted.length === 0 ? plain : [...codeAt(0, keysymOf('Shift')), ...shifted];
    };

    const remapped = new Map<number, number>();
    let strokes: number[][] = [];
    const strike = async () => {
      if (remapped.size > 0) await this.flush().then(() => sleep(REMAP_MS));
      for (const codes of strokes) {
        for (const code of codes) this.send(KEY_DOWN, code);
        for (const code of codes.toReversed()) this.send(KEY_UP, code);
      }
      await this.flush();
      if (remapped.size > 0) await Promise.all([sleep(REMAP_MS), awaitManager(this.server)]);
      remapped.clear();
      strokes = [];
    };
    for (const keysym of keysyms) {
      const codes = inLayout(keysym);
      if (codes.length === 0) {
        if (!remapped.has(keysym) && remapped.size === spare.length) await strike();
        const code = remapped.get(keysym) ?? spare[remapped.size];
        if (code === undefined) continue;
        if (!remapped.has(keysym)) client.ChangeKeyboardMapping(code, 2, [keysym, keysym]);
        remapped.set(keysym, code);
        this.spareInUse.add(code);
        codes.push(code);
      }
      strokes.push([...held, ...codes]);
    }
    await strike();
  }

  private async tapButton(button: number, count: number): Promise<void> {
    for (let done = 0; done < count; done++) {
      this.send(BUTTON_DOWN, button);
      this.send(BUTTON_UP, button);
    }
    await this.flush();
  }

  private send(type: number, detail: number): void {
    this.xtest.FakeInput(type, detail, 0, this.server.root, 0, 0);
  }

  /** Waits until the server has taken all that was sent, and gives the keyboard's state. */
  private async flush(): Promise<number> {
    return (await this.server.ask('QueryPointer', this.server.root))?.keyMask ?? 0;
  }
}
