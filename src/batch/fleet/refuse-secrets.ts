import { ErrandError } from '../../core/errors.ts';
import { mapText } from '../../core/message.ts';
import { listSecrets, openSecrets } from '../../extensions/secrets/find-secrets.ts';
import { Redactor } from '../../extensions/secrets/redactor.ts';
import type { Setup } from '../../runtime/resources.ts';
import type { BatchRow } from '../work.ts';
import type { Payload } from './payload.ts';

/** A run keeps a secret out of its journal, but a job is written before any run sees it. */
export async function refuseSecrets(
  payload: Payload,
  rows: BatchRow[],
  { environment, settings }: Setup,
): Promise<void> {
  const known = await openSecrets(
    listSecrets(environment.places.home, environment.env, settings.bindSecret),
    environment.reporter,
  );
  const redactor = new Redactor();
  for (const { name, value } of known) redactor.watch(name, value);
  const check = (content: unknown, place: string) =>
    mapText(content, (text) => {
      if (redactor.redact(text) === text) return text;
      const advice = 'Give the secret to the workers, and use its name.';
      throw new ErrandError('input', `${place} holds the value of a secret, which is never sent to a queue. ${advice}`);
    });
  check(payload.work, 'The task, script or address');
  check([payload.files, payload.settings], 'A prompt or a setting');
  for (const { inputs, number } of rows) check(inputs, `Row ${number}`);
}
