import { ErrandError, errorText } from '../../../core/errors.ts';
import { NotResponding } from '../backend.ts';
import { Bus } from './bus.ts';
import type { XServer } from './x-server.ts';

const fault = (error: unknown): string => (error instanceof NotResponding ? 'no answer' : errorText(error));

async function askSessionBus(): Promise<string> {
  const { DBUS_SESSION_BUS_ADDRESS: address, XDG_RUNTIME_DIR: folder } = process.env;
  let session: Bus | undefined;
  let found: string | undefined;
  try {
    if (!address && !folder) throw new Error('DBUS_SESSION_BUS_ADDRESS is not set');
    session = await Bus.connect(address || `unix:path=${folder}/bus`);
    const name = 'org.a11y.Bus';
    found = await session.call({ destination: name, path: '/org/a11y/bus', interface: name, member: 'GetAddress' });
  } catch (error) {
    throw new ErrandError(
      'setup',
      `There is no accessibility bus, as the session bus cannot be reached (${fault(error)}). ` +
        'Run Errand inside a desktop session, or start it and the programs under dbus-run-session.',
    );
  } finally {
    session?.close();
  }
  if (found) return found;
  throw new ErrandError('setup', 'There is no accessibility bus. Install at-spi2-core, then log in again.');
}

/** Looks where the toolkits do: in the environment, on the session bus, then on the X root window. */
export async function connectAccessibilityBus(server: XServer): Promise<Bus> {
  const address =
    process.env.AT_SPI_BUS_ADDRESS ||
    (await askSessionBus().catch(async (error) => {
      const published = (await server.property(server.root, 'AT_SPI_BUS')).toString();
      if (published) return published;
      throw error;
    }));
  return Bus.connect(address).catch((error) => {
    throw new ErrandError('setup', `Cannot reach the accessibility bus (${fault(error)}). Log in again to restart it.`);
  });
}
