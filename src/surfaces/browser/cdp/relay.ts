import type { Surface } from '../../../core/surface.ts';
import type { BrowserSettings } from '../settings.ts';
import type { Connection } from './connection.ts';

/**
 * A surface on the user's own browser, reached through an extension. The extension answers the few browser-level
 * commands itself and passes the rest to `chrome.debugger`, so the same driver works on it.
 */
export async function openRelayedSurface(
  connection: Connection,
  front: string | undefined,
  settings: BrowserSettings,
  home: string,
): Promise<Surface> {
  const { openSurface } = await import('../open-surface.ts');
  // The browser saves downloads itself, so it needs no folder of ours.
  const browser = { connection, isAttached: true, relay: { front }, scratch: '', close: async () => connection.end() };
  // A saved sign-in would overwrite the user's own.
  return openSurface(browser, { ...settings, as: undefined }, home);
}
