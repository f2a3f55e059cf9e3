import { errorText } from '../core/errors.ts';
import { whole } from '../core/figures.ts';
import { readText } from '../util/files.ts';
import { isRecord } from '../util/is-record.ts';
import { strictJson } from '../util/loose-json.ts';
import { countValues } from '../util/measure-text.ts';
import { TemplateError } from './template/fault.ts';
import { float } from './template/values.ts';

const MAX_VALUES = 500_000;
const TOKEN = /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|-?\d+([.eE][-+\deE]+)?/g;

/** Reads a JSON object as Python would: keys keep their order even if they are numbers, and 2.0 stays a float. */
export function readVariables(file: string): Record<string, unknown> {
  const written = readText(file);
  if (countValues(written, MAX_VALUES) > MAX_VALUES) {
    throw new TemplateError({ file, text: '' }, 0, `It has more than the limit of ${whole(MAX_VALUES)} values.`);
  }
  const source = { file, text: strictJson(written) };
  let parsed: unknown;
  try {
    parsed = JSON.parse(source.text);
  } catch (error) {
    const [reason = '', position = 0] = errorText(error).split(/(?: in JSON)? at position (\d+)/);
    throw new TemplateError(source, Number(position), `This is not JSON: ${reason.replace(/\s+/g, ' ')}.`);
  }
  if (!isRecord(parsed)) throw new TemplateError(source, 0, 'Expected a JSON object, such as {"task": "Buy milk."}.');
  const tagged = source.text.replace(TOKEN, (token, text, colon, fraction) => {
    if (colon) return `"_${text.slice(1)}:`;
    if (fraction) return `{"float":${token}}`;
    // A template's numbers cannot hold a long id, and its text can.
    return text || Number.isSafeInteger(Number(token)) ? token : `"${token}"`;
  });
  const revive = (_: string, value: unknown): unknown => {
    if (!isRecord(value)) return value;
    if (typeof value.float === 'number') return float(value.float);
    return new Map(Object.entries(value).map(([key, item]) => [key.slice(1), item]));
  };
  return Object.fromEntries(JSON.parse(tagged, revive));
}
