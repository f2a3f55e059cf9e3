import { ActionError } from '../core/errors.ts';
import { controlById } from '../core/find-control.ts';
import { hostMatches } from '../core/host-pattern.ts';
import { message } from '../core/message.ts';
import type { Screen } from '../core/screen.ts';
import { placesOf, type Secret } from './secret.ts';

/** Refuses a field that is not on one of a bound secret's hosts, by its own frame, or in one of its apps. */
export function checkPlace(secret: Secret, id: number, screen: Screen): void {
  const field = controlById(screen, id);
  if (!field) throw new ActionError(message('errors/secrets/not-in-view', { id }));
  const isPage = screen.kind === 'Page';
  const place = (isPage && field.origin) || screen.location;
  const allowed = isPage
    ? secret.hosts.some((host) => hostMatches(host, place))
    : secret.apps.some((app) => app.toLowerCase() === place.toLowerCase());
  if (allowed) return;
  throw new ActionError(
    message('errors/secrets/wrong-place', {
      name: secret.name,
      allowed: placesOf(secret),
      place: (isPage && URL.parse(place)?.host) || place,
      framed: isPage && field.origin !== undefined,
    }),
  );
}
