import { ActionError } from '../../core/errors.ts';
import { controlById } from '../../core/find-control.ts';
import { message } from '../../core/message.ts';
import { quote } from '../../core/print-screen.ts';
import type { Screen } from '../../core/screen.ts';
import type { ExtensionHost } from '../common/extension-host.ts';
import { waitForUser } from '../common/wait-for-user.ts';
import { asBinding, nameOfPlace, type Place, placeOf } from './place.ts';
import { isBound, placesOf, type Secret } from './secret.ts';
import type { SurfaceSecrets } from './surface-secrets.ts';

/** The flag that lets a secret go to one more place. A page chooses its host, so that is quoted for the shell. */
export function bindingFlag(secret: Secret, place: Place): string {
  const value = `${secret.name}=${[...placesOf(secret), asBinding(place)].join(',')}`;
  return `--bind-secret ${/^[\w=,.:-]+$/.test(value) ? value : `'${value.replaceAll("'", '')}'`}`;
}

export const howToBind = (secret: Secret, place: Place): string =>
  `If it belongs there, add ${bindingFlag(secret, place)}, or bind it for good with "errand secrets bind".`;

/** Asks the user about a place that they have not named, for a secret that has no binding. */
export async function askAboutPlace(
  { user }: ExtensionHost,
  state: SurfaceSecrets,
  secret: Secret,
  id: unknown,
  signal: AbortSignal,
): Promise<void> {
  const field = state.seen && controlById(state.seen, id);
  const place = state.seen && field && placeOf(state.seen, field);
  if (!place || !user.confirm || isBound(secret) || state.allows(secret, place)) return;
  const asked = `May the agent type the secret ${secret.name} into ${quote(field.name)} at ${nameOfPlace(place)}?`;
  if (!(await waitForUser(user.confirm, state.censor.redactor.redact(asked), signal))) {
    throw new ActionError(message('errors/user-declined'));
  }
  state.agree(secret, place);
}

/** Refuses a field that is not where the secret may go, by its own frame. `screen` must be fresh and not redacted. */
export function checkPlace(
  { reporter }: ExtensionHost,
  state: SurfaceSecrets,
  secret: Secret,
  id: unknown,
  screen: Screen,
): void {
  const field = controlById(screen, id);
  if (!field) throw new ActionError(message('errors/secrets/not-in-view', { id }));
  const place = placeOf(screen, field);
  if (state.allows(secret, place)) return;
  const { name } = secret;
  const vars = { name, place: nameOfPlace(place), framed: place.isPage && field.origin !== undefined };
  if (isBound(secret))
    throw new ActionError(message('errors/secrets/wrong-place', { ...vars, allowed: placesOf(secret) }));
  if (state.passwords.has(name)) throw new ActionError(message('errors/secrets/place-not-allowed', vars));
  reporter.notice(
    `The secret ${name} was not typed at ${vars.place}, which you did not name. ${howToBind(secret, place)}`,
  );
  throw new ActionError(message('errors/secrets/place-not-allowed', { ...vars, flag: bindingFlag(secret, place) }));
}
