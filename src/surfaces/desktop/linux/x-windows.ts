import { intersection } from '../../../core/geometry.ts';
import type { Bounds, Point } from '../../../core/screen.ts';
import type { Cover, DesktopWindow } from '../backend.ts';
import type { XServer } from './x-server.ts';

const VIEWABLE = 2;
const INPUT_OUTPUT = 1;
const FROM_PAGER = 2;

export interface Popup extends Bounds {
  menu: boolean;
}

type Owned = DesktopWindow & { parent: string };

const grow = (box: Bounds, [left = 0, right = 0, top = 0, bottom = 0]: number[], sign: number): Bounds => ({
  x: box.x - sign * left,
  y: box.y - sign * top,
  width: box.width + sign * (left + right),
  height: box.height + sign * (top + bottom),
});

/** What the X server and the window manager know. No program is asked, so a frozen one holds nothing up. */
export class XWindows {
  private readonly server: XServer;

  constructor(server: XServer) {
    this.server = server;
  }

  async hasManager(): Promise<boolean> {
    return (await this.server.numbers(this.server.root, '_NET_SUPPORTING_WM_CHECK')).length > 0;
  }

  async list(): Promise<DesktopWindow[]> {
    const { root } = this.server;
    const [stack, [active]] = await Promise.all([
      this.server.numbers(root, '_NET_CLIENT_LIST_STACKING'),
      this.server.numbers(root, '_NET_ACTIVE_WINDOW'),
    ]);
    const windows = await Promise.all(stack.reverse().map((id) => this.describe(id, id === active)));
    const listed = windows.filter((window) => window !== undefined);
    // LibreOffice's dialogs have a class of their own, but are a part of Calc or Writer to whoever allows those.
    const ownerOf = (window: Owned, depth = 0): Owned => {
      const parent = listed.find(({ key, pid }) => key === window.parent && pid !== undefined && pid === window.pid);
      return parent && depth < listed.length ? ownerOf(parent, depth + 1) : window;
    };
    return listed.map((window) => {
      const { parent: _, ...own } = window;
      const { program } = ownerOf(window);
      return program === own.program ? own : { ...own, program, aliases: [own.program, ...own.aliases] };
    });
  }

  async boundsOf(id: number): Promise<Bounds | undefined> {
    const [size, origin] = await Promise.all([
      this.server.ask('GetGeometry', id),
      this.server.ask('TranslateCoordinates', id, this.server.root, 0, 0),
    ]);
    return size && origin && { x: origin.destX, y: origin.destY, width: size.width, height: size.height };
  }

  /** The boxes that a toolkit may mean by "the window": bare, with the manager's frame, or without its own shadow. */
  async outlines({ key, bounds }: DesktopWindow): Promise<Bounds[]> {
    const [frame, shadow] = await Promise.all([
      this.server.numbers(Number(key), '_NET_FRAME_EXTENTS'),
      this.server.numbers(Number(key), '_GTK_FRAME_EXTENTS'),
    ]);
    return [bounds, grow(bounds, frame, 1), grow(bounds, shadow, -1)];
  }

  async raise({ key }: DesktopWindow): Promise<void> {
    const activate = await this.server.atom('_NET_ACTIVE_WINDOW');
    this.server.display.client.SendClientMessage(this.server.root, Number(key), activate, 32, [FROM_PAGER, 0, 0]);
  }

  /** The program's open menus, drop-down lists and tooltips. */
  async popups(window: DesktopWindow): Promise<Popup[]> {
    const own = (await this.topLevel()).filter((id) => this.sameClient(id, window));
    const popups = own.map(async (id) => {
      const shown = await this.shown(id);
      return shown?.unmanaged ? [{ ...shown.bounds, menu: await this.server.isOfType(id, 'POPUP_MENU') }] : [];
    });
    return (await Promise.all(popups)).flat();
  }

  async covers(window: DesktopWindow): Promise<Cover[]> {
    const [stack, frame] = await Promise.all([this.topLevel(), this.frameOf(Number(window.key))]);
    const covers = stack.slice(stack.indexOf(frame) + 1).map(async (id): Promise<Cover[]> => {
      const shown = await this.shown(id);
      if (!shown || (await this.belongs(id, window))) return [];
      const hidden = intersection(shown.bounds, window.bounds);
      const hidesAll = hidden?.width === window.bounds.width && hidden.height === window.bounds.height;
      const menu = await this.server.isOfType(id, 'MENU', 'POPUP_MENU', 'DROPDOWN_MENU', 'COMBO');
      return [{ bounds: shown.bounds, grabs: shown.unmanaged && (menu || hidesAll) }];
    });
    return (await Promise.all(covers)).flat();
  }

  async reaches(window: DesktopWindow, { x, y }: Point): Promise<boolean> {
    const { root } = this.server;
    const hit = (await this.server.ask('TranslateCoordinates', root, root, x, y))?.child ?? 0;
    return this.sameClient(hit, window) || hit === (await this.frameOf(Number(window.key)));
  }

  private async describe(id: number, active: boolean): Promise<Owned | undefined> {
    const { server } = this;
    const [bounds, title, oldTitle, classes, [pid], [parent], furniture] = await Promise.all([
      this.boundsOf(id),
      server.property(id, '_NET_WM_NAME'),
      server.property(id, 'WM_NAME'),
      server.property(id, 'WM_CLASS'),
      server.numbers(id, '_NET_WM_PID'),
      server.numbers(id, 'WM_TRANSIENT_FOR'),
      server.isOfType(id, 'DOCK', 'DESKTOP', 'SPLASH', 'NOTIFICATION'),
    ]);
    if (!bounds || furniture) return undefined;
    const [instance = '', kind = ''] = classes.toString('latin1').toLowerCase().split('\0');
    return {
      key: String(id),
      title: title.toString() || oldTitle.toString('latin1'),
      program: kind || instance,
      aliases: [instance],
      pid,
      bounds,
      active,
      dialog: Boolean(parent),
      parent: String(parent),
    };
  }

  private async topLevel(): Promise<number[]> {
    return (await this.server.ask('QueryTree', this.server.root))?.children ?? [];
  }

  private async shown(id: number): Promise<{ bounds: Bounds; unmanaged: boolean } | undefined> {
    const attributes = await this.server.ask('GetWindowAttributes', id);
    if (attributes?.mapState !== VIEWABLE || attributes.klass !== INPUT_OUTPUT) return undefined;
    const bounds = await this.boundsOf(id);
    return bounds && bounds.width > 1 ? { bounds, unmanaged: Boolean(attributes.overrideRedirect) } : undefined;
  }

  /** The window manager's frame around a window, or the window itself if it has none. */
  private async frameOf(id: number): Promise<number> {
    const parent = (await this.server.ask('QueryTree', id))?.parent;
    return !parent || parent === this.server.root ? id : this.frameOf(parent);
  }

  /** The high bits of an id name the connection that made it. */
  private sameClient(id: number, { key }: DesktopWindow): boolean {
    return ((id ^ Number(key)) & ~this.server.display.resource_mask) === 0;
  }

  private async belongs(id: number, window: DesktopWindow): Promise<boolean> {
    if (this.sameClient(id, window)) return true;
    const framed = (await this.server.ask('QueryTree', id))?.children ?? [];
    return framed.some((child) => this.sameClient(child, window));
  }
}
