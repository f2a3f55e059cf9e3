import type { BatchRow } from '../batch/work.ts';
import { ErrandError } from '../core/errors.ts';
import { mapText } from '../core/message.ts';
import { listSecrets, openSecrets } from '../secrets/find-secrets.ts';
import { Redactor } from '../secrets/redactor.ts';
import type { Setup } from '../wiring/resources.ts';
import type { Parcel } from './parcel.ts';

/** A run keeps a secret out of its journal, but a job is written before any run sees it. */
export async function refuseSecrets(parcel: Parcel, rows: BatchRow[], { around, settings }: Setup): Promise<void> {
  const known = await openSecrets(listSecrets(around.places.home, around.env, settings.bindSecret), around.reporter);
  const redactor = new Redactor();
  for (const { name, value } of known) redactor.watch(name, value);
  const check = (content: unknown, place: string) =>
    mapText(content, (text) => {
      if (redactor.redact(text) === text) return text;
      const advice = 'Give the secret to the workers, and use its name.';
      throw new ErrandError('input', `${place} holds the value of a secret, which is never sent to a queue. ${advice}`);
    });
  check(parcel.work, 'The task, script or address');
  check([parcel.files, parcel.settings], 'A prompt or a setting');
  for (const { inputs, number } of rows) check(inputs, `Row ${number}`);
}
