import { posix } from 'node:path';
import { message } from '../core/message.ts';
import type { Catalogue } from './catalogue.ts';
import type { Fields, VariableType } from './variable-types.ts';

const SAMPLE_NUMBER = 3;

export interface Sampling {
  /** True values, by name. One is taken for any variable of its name that it fits. */
  known: Readonly<Record<string, unknown>>;
  /** Whether optional variables get a value too. */
  full: boolean;
}

const fits = (value: unknown, { kind }: VariableType): boolean =>
  ['string', 'number', 'boolean'].includes(kind) && typeof value === kind;

/** A value of each declared type. A text is its variable's name, as in `‹goal›`. */
export function sampleValues(
  catalogue: Catalogue,
  fields: Fields,
  sampling: Sampling,
  within: readonly string[] = [],
): Record<string, unknown> {
  const sample = (name: string, type: VariableType): unknown => {
    if (type.kind === 'any' || (type.optional && !sampling.full)) return undefined;
    if (type.kind === 'number') return SAMPLE_NUMBER;
    if (type.kind === 'boolean') return true;
    if (type.kind === 'list') return type.item.kind === 'any' ? [] : [sample(name, { ...type.item, optional: false })];
    if (type.kind === 'object') return sampleValues(catalogue, type.fields, { ...sampling, known: {} }, within);
    // A message that is named after a prompt, as `overview` is, stands for that prompt.
    const named = type.kind === 'message' ? catalogue.names().filter((one) => posix.basename(one) === name) : [];
    const [prompt = ''] = named;
    const declared = named.length === 1 && !within.includes(prompt) && catalogue.declared(prompt, 'vars');
    return declared ? message(prompt, sampleValues(catalogue, declared, sampling, [...within, prompt])) : `‹${name}›`;
  };
  return Object.fromEntries(
    [...fields].map(([name, type]) => [
      name,
      fits(sampling.known[name], type) ? sampling.known[name] : sample(name, type),
    ]),
  );
}
