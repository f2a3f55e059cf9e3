import pTimeout from 'p-timeout';
import type { DesktopWindow } from '../backend.ts';
import { Accessible } from './accessible.ts';
import type { Bus } from './bus.ts';

const REGISTRY = 'org.a11y.atspi.Registry/org/a11y/atspi/accessible/root';
const STRANGER_MS = 300;

export interface Application {
  root: Accessible;
  toolkit: 'gtk4' | 'qt' | 'other';
}

/** The programs on the accessibility bus. */
export class Applications {
  private readonly bus: Bus;
  private readonly pids = new Map<string, Promise<number | undefined>>();
  private readonly known = new Map<string, Application>();

  constructor(bus: Bus) {
    this.bus = bus;
  }

  registered(): Promise<Accessible[]> {
    return new Accessible(this.bus, REGISTRY).children();
  }

  toolkitOf(accessible: Accessible): Application['toolkit'] {
    return this.known.get(accessible.destination)?.toolkit ?? 'other';
  }

  /** Finds it by process id, which the bus itself tells, so that no other program has to answer. */
  async of(window: DesktopWindow): Promise<Application | undefined> {
    const roots = await this.registered();
    const pids = await Promise.all(roots.map((root) => this.pidOf(root)));
    const root = (window.pid && roots[pids.lastIndexOf(window.pid)]) || (await this.byName(roots, window));
    if (root && !this.known.has(root.destination)) {
      const [name, version] = await Promise.all(
        ['ToolkitName', 'Version'].map((property) => root.property<string>('Application', property)),
      );
      const gtk4 = name?.toLowerCase() === 'gtk' && Number.parseInt(version ?? '', 10) >= 4;
      this.known.set(root.destination, { root, toolkit: gtk4 ? 'gtk4' : name === 'Qt' ? 'qt' : 'other' });
    }
    return root && this.known.get(root.destination);
  }

  /** A sandboxed program reaches the bus through a proxy, under another process id. */
  private async byName(roots: Accessible[], { program, aliases }: DesktopWindow): Promise<Accessible | undefined> {
    const names = await Promise.all(
      roots.map((root) => pTimeout(root.name(), { milliseconds: STRANGER_MS }).catch(() => '')),
    );
    return roots[names.findIndex((name) => name && [program, ...aliases].includes(name.toLowerCase()))];
  }

  private pidOf({ destination }: Accessible): Promise<number | undefined> {
    const daemon = 'org.freedesktop.DBus';
    const pid =
      this.pids.get(destination) ??
      this.bus.call<number>({
        destination: daemon,
        path: '/org/freedesktop/DBus',
        interface: daemon,
        member: 'GetConnectionUnixProcessID',
        signature: 's',
        body: [destination],
      });
    this.pids.set(destination, pid);
    return pid;
  }
}
