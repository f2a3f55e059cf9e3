import { ErrandError } from '../core/errors.ts';
import { Message } from '../core/message.ts';
import { MAX_DEPTH } from './template/limits.ts';
import { Fragment, type Piece } from './template/output.ts';
import { Float, type Value } from './template/values.ts';
import type { Fields, VariableType } from './variable-types.ts';

/** Copies a message's variables into the template's own values, so that no template holds anything of the host's. */
export function importVariables(
  { prompt, vars }: Message,
  declared: Fields | undefined,
  render: (message: Message) => Piece[],
): Map<string, Value> {
  const importFields = (given: object, fields: Fields | undefined, depth: number): Map<string, Value> => {
    const values = new Map<string, Value>();
    const add = (item: unknown, name: string): void => {
      if (item !== undefined) values.set(name, importValue(item, fields?.get(name), depth));
    };
    if (given instanceof Map) given.forEach(add);
    else for (const name of Object.keys(given)) add(given[name as keyof object], name);
    fields?.forEach(({ optional, kind }, name) => {
      if ((optional || kind === 'any') && !values.has(name)) values.set(name, null);
    });
    return values;
  };
  const importValue = (given: unknown, type: VariableType | undefined, depth: number): Value => {
    if (typeof given === 'string' || typeof given === 'number' || typeof given === 'boolean') return given;
    if (typeof given !== 'object' || given === null) return null;
    if (given instanceof Message) return new Fragment(() => render(given));
    if (given instanceof Float) return given;
    if (given instanceof Date) return given.toJSON();
    if (depth > MAX_DEPTH)
      throw new ErrandError('input', `A variable of "${prompt}" is nested over ${MAX_DEPTH} deep.`);
    if (!Array.isArray(given)) return importFields(given, type?.kind === 'object' ? type.fields : undefined, depth + 1);
    return given.map((item) => importValue(item, type?.kind === 'list' ? type.item : undefined, depth + 1));
  };
  return importFields(vars, declared, 0);
}
