import { poll } from '../../common/poll.ts';
import type { XServer } from './x-server.ts';

const DEADLINE_MS = 10_000;
const POLL_MS = 20;

/**
 * Waits until the window manager has dealt with all that was sent, by asking it about a window that is never shown.
 * It binds its shortcuts anew for each key that is remapped, and meanwhile shows and raises no window.
 */
export async function awaitManager(server: XServer): Promise<void> {
  const { root, display } = server;
  const question = await server.atom('_NET_REQUEST_FRAME_EXTENTS');
  if (!(await server.numbers(root, '_NET_SUPPORTED')).includes(question)) return;
  const probe = display.client.AllocID();
  display.client.CreateWindow(probe, root, 0, 0, 1, 1);
  display.client.SendClientMessage(root, probe, question, 32, []);
  const isAnswered = async () => (await server.numbers(probe, '_NET_FRAME_EXTENTS')).length > 0;
  await poll(isAnswered, { ms: DEADLINE_MS, everyMs: POLL_MS });
  display.client.DestroyWindow(probe);
}
