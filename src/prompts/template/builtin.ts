import { didYouMean } from '../../util/nearest.ts';
import { refuse } from './fault.ts';
import type { Keywords, Value } from './values.ts';

/** A filter, test or method: a function of a subject and of the arguments that a template gives. */
export type Builtin<Subject = Value> = (subject: Subject, args: Value[], keywords: Keywords) => Value;

export const NO_KEYWORDS: Keywords = new Map();

/** `signature` names the arguments as Jinja2 or Python does, with `?` after an optional one. */
export function builtin<Subject = Value>(
  signature: string,
  run: (subject: Subject, ...args: Value[]) => Value,
): Builtin<Subject> {
  const parameters = signature.split(' ').filter(Boolean);
  const names = parameters.map((parameter) => parameter.replace('?', ''));
  return (subject, args, keywords) => {
    if (args.length > names.length) refuse(`Too many arguments. Expected (${parameters.join(', ')}).`);
    const bound = [...args];
    for (const [name, value] of keywords) {
      if (!names.includes(name)) refuse(`Unknown argument "${name}".${didYouMean(name, names)}`);
      bound[names.indexOf(name)] = value;
    }
    const missing = parameters.find((parameter, index) => !parameter.endsWith('?') && bound[index] === undefined);
    return missing ? refuse(`The argument "${missing}" is missing.`) : run(subject, ...bound);
  };
}

export const table = <Entry>(entries: Record<string, Entry>): ReadonlyMap<string, Entry> =>
  new Map(Object.entries(entries));

export const unknown = (what: string, name: string, known: Iterable<string>): string =>
  `Unknown ${what} "${name}".${didYouMean(name, known)}`;
