import { posix } from 'node:path';
import { ActionError } from '../../../core/errors.ts';
import { message } from '../../../core/message.ts';
import { nearest } from '../../../util/nearest.ts';
import type { Instrument } from './read-instrument.ts';

/** What `name` or `name/file` stands for. The file is one that the instrument lists, by its path or its last name. */
export function findPart(
  instruments: Instrument[],
  given: string,
  kind: 'scripts' | 'documents',
): { instrument: Instrument; file: string | undefined } {
  const [name = '', ...rest] = given.trim().split('/');
  const instrument = instruments.find((one) => one.name.toLowerCase() === name.toLowerCase());
  if (!instrument) {
    const meant = nearest(
      name,
      instruments.map((one) => one.name),
    );
    throw new ActionError(message('errors/tools/no-instrument', { name, nearest: meant }));
  }
  const files = instrument[kind];
  const path = rest.join('/');
  const usual = kind === 'scripts' ? instrument.main : undefined;
  const file = path ? (files.find((one) => one === path) ?? files.find((one) => posix.basename(one) === path)) : usual;
  if (file || (!path && kind === 'documents')) return { instrument, file };
  throw new ActionError(message('errors/tools/no-part', { name: instrument.name, kind, files }));
}
