import { ErrandError } from '../core/errors.ts';
import type { Surface } from '../core/surface.ts';
import { readConversation } from '../extensions/conversation/turns.ts';
import type { Setup } from './resources.ts';

/** Goes to the address given or, in a conversation, back to where its last task ended. */
export async function goToStart(
  surface: Surface,
  { settings, options, environment }: Setup,
  signal: AbortSignal,
): Promise<void> {
  if (options.hooks?.openSurface) return;
  if (settings.url) {
    if (!surface.visit) throw new ErrandError('input', `--url needs a browser, but the surface is ${surface.name}.`);
    return surface.visit(settings.url, signal);
  }
  // The user's own browser is wherever they have taken it since.
  if (!settings.session || settings.cdp || options.page) return;
  const address = readConversation(environment.places.home, settings.session).at(-1)?.location ?? '';
  if (!/^https?:/.test(address)) return;
  await surface.visit?.(address, signal).catch(() => environment.reporter.notice(`Could not go back to ${address}.`));
}

/** Whether the work starts wherever the user has left their own browser, phone or desktop. */
export function startsWhereLeft({ settings, options: { hooks, page } }: Setup): boolean {
  if (settings.url) return false;
  return Boolean(settings.cdp || page || hooks?.openSurface) || !settings.surface.startsWith('browser');
}
