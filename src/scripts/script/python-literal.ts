import { Numeral } from '../../core/numeral.ts';

/** JSON's escapes are all Python's too. The separators would end a line in some editors. */
export const pythonString = (text: string): string =>
  JSON.stringify(text).replace(/[\u0085\u2028\u2029]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** JSON as Python. `leaf` may write a text or a number in another way; `key` is that of the field that holds it. */
export function pythonLiteral(
  value: unknown,
  leaf: (value: string | number | boolean, key: string) => string | undefined = () => undefined,
  key = '',
): string {
  if (Array.isArray(value)) return `[${value.map((item) => pythonLiteral(item, leaf, key)).join(', ')}]`;
  if (value instanceof Numeral) return value.isCode ? pythonString(value.text) : value.text;
  if (typeof value === 'string') return leaf(value, key) ?? pythonString(value);
  if (typeof value === 'number') return leaf(value, key) ?? String(value);
  if (typeof value === 'boolean') return leaf(value, key) ?? (value ? 'True' : 'False');
  if (value === null || typeof value !== 'object') return 'None';
  const fields = Object.entries(value).map(
    ([name, item]) => `${pythonString(name)}: ${pythonLiteral(item, leaf, name)}`,
  );
  return `{${fields.join(', ')}}`;
}
