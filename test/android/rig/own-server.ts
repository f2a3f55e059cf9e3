import { expect } from 'vitest';
import { errand } from '../../support/cli.ts';
import { startAdbServer } from './adb-server.ts';
import { startStandIn } from './stand-in.ts';
import { ANDROID, libraryOn } from './use-phone.ts';

export const observe = (env, ...args) => errand(['observe', ...ANDROID, ...args], { env });
/** The same through the library, which spares starting a process. */
export const look = async (env, options) => (await (await libraryOn(env, options).open()).observe()).text;
export const refused = (words) => ({ kind: 'setup', message: expect.stringContaining(words) });
/** The other surfaces' checks are left nothing to start or ask. */
const ANDROID_ONLY = { ERRAND_BROWSER: '/none', DISPLAY: '', WAYLAND_DISPLAY: '', DBUS_SESSION_BUS_ADDRESS: '' };
export const doctor = async (env) =>
  (await errand(['doctor', ...ANDROID], { env: { ...env, ...ANDROID_ONLY } })).stdout;
export const refusal = (words) => ({ code: 2, stdout: '', stderr: expect.stringContaining(words) });

/** A server of the test's own, with a stand-in for each of `kinds`. */
export async function serverWith({ onTestFinished }, ...kinds) {
  const server = await startAdbServer();
  const devices = await Promise.all(kinds.map(startStandIn));
  onTestFinished(async () => {
    await server.stop();
    for (const device of devices) device.stop();
  });
  for (const [index, device] of devices.entries()) await server.attach(device, kinds[index].answer);
  return { ...server, devices };
}
