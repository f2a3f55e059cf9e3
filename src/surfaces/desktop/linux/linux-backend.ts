import { ErrandError } from '../../../core/errors.ts';
import { intersection } from '../../../core/geometry.ts';
import type { Raster } from '../../../core/raster.ts';
import type { Bounds } from '../../../core/screen.ts';
import type { Backend } from '../backend.ts';
import { connectAccessibilityBus } from './accessibility-bus.ts';
import { Applications } from './applications.ts';
import { atspiAccess } from './atspi-access.ts';
import { readWindow } from './read-window.ts';
import { XInput } from './x-input.ts';
import { XServer } from './x-server.ts';
import { XWindows } from './x-windows.ts';

const Z_PIXMAP = 2;
const ALL_PLANES = 0xffffffff;

async function capture(server: XServer, { x, y, width, height }: Bounds): Promise<Raster> {
  const data = (await server.ask('GetImage', Z_PIXMAP, server.root, x, y, width, height, ALL_PLANES))?.data;
  if (data?.length !== width * height * 4) {
    throw new ErrandError('setup', 'Cannot take a screenshot: the display must have 24-bit colour.');
  }
  // From BGRx to RGBA.
  for (let at = 0; at < data.length; at += 4) data.writeUInt32BE(((data.readUInt32LE(at) << 8) | 0xff) >>> 0, at);
  return { width, height, data };
}

async function assemble(server: XServer): Promise<Backend> {
  const windows = new XWindows(server);
  const xtest = await server.ask('require', 'xtest');
  if (!xtest) throw new ErrandError('setup', 'The X server takes no input from programs. Enable its XTEST extension.');
  if (!(await windows.hasManager())) {
    throw new ErrandError('setup', 'The display has no window manager. Start one, such as openbox.');
  }
  const bus = await connectAccessibilityBus(server);
  const applications = new Applications(bus);
  const input = new XInput(server, xtest);
  return {
    input,
    access: atspiAccess(bus, applications),
    listsFrozen: true,
    windows: () => windows.list(),
    raise: (window) => windows.raise(window),
    covers: (window) => windows.covers(window),
    reaches: (window, point) => windows.reaches(window, point),
    capture: (box) => capture(server, box),
    async read(window, scope, sought) {
      const [application, outlines, popups] = await Promise.all([
        applications.of(window),
        windows.outlines(window),
        windows.popups(window),
      ]);
      return application ? readWindow(application, window, { outlines, popups }, scope, sought) : { cut: 0 };
    },
    async onScreen(box) {
      const screen = await windows.boundsOf(server.root);
      return screen && intersection(screen, box);
    },
    async close() {
      await input.restore().catch(() => {});
      bus.close();
      server.close();
    },
  };
}

/** X11 for windows, input and pictures; AT-SPI over D-Bus for what is in the windows. */
export async function linuxBackend(): Promise<Backend> {
  const server = await XServer.connect();
  return assemble(server).catch((error) => {
    server.close();
    throw error;
  });
}
