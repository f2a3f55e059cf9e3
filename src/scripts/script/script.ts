import { ErrandError } from '../../core/errors.ts';
import { Numeral, readNumeral } from '../../core/numeral.ts';
import { readText } from '../../util/files.ts';
import { refuseNewerFormat } from '../../util/json-lines.ts';
import { didYouMean } from '../../util/nearest.ts';
import { IDENTIFIER, parsePlain } from './parse-plain.ts';
import { pythonLiteral } from './python-literal.ts';

export const SCRIPT_VERSION = 1;
const MAX_BYTES = 2 ** 20;
const HEADER_LINE = /^#\s*(errand-script|task|url|surface|viewport)\s*:\s*(.*?)\s*$/;
const ASSIGNMENT = new RegExp(String.raw`^(${IDENTIFIER})\s*=(?!=)\s*(.*)$`, 'u');
/** What may stand among the parameters. */
const PREAMBLE = /^(\s*(#.*)?$|import |from )/;

export interface Parameter {
  name: string;
  /** Its default; null if it has none. */
  value: string | number | Numeral | boolean | null;
  line: number;
}

/** What the comments at a script's top say. `task` and `url` may hold `{{ parameter }}`. */
type Header = Partial<Record<'task' | 'url' | 'surface' | 'viewport', string>>;

export interface Script extends Header {
  source: string;
  path?: string | undefined;
  /** The literals that it assigns before it does anything else. */
  parameters: Parameter[];
}

export const nameOf = ({ path }: Pick<Script, 'path'>): string => path ?? 'script';

function literalIn(text: string): Parameter['value'] | undefined {
  if (/^\.\.\.\s*(#.*)?$/.test(text)) return null;
  const [{ expression, target } = {}] = parsePlain(text) ?? [];
  return (expression?.kind === 'value' && !target ? expression.value : undefined) ?? undefined;
}

function headerOf(lines: string[], name: string): Header {
  const end = lines.findIndex((line) => !/^\s*(#|$)/.test(line));
  const fields = lines.slice(0, end < 0 ? undefined : end).flatMap((line) => {
    const [, key, text = ''] = HEADER_LINE.exec(line) ?? [];
    return key && text ? [[key, text.startsWith('"') ? String(literalIn(text) ?? text) : text]] : [];
  });
  const { 'errand-script': version = SCRIPT_VERSION, ...header } = Object.fromEntries(fields.reverse());
  if (!/^\d+$/.test(version)) throw new ErrandError('input', `${name}: "errand-script" must be a version, such as 1.`);
  refuseNewerFormat(name, Number(version), SCRIPT_VERSION);
  return header;
}

function parametersOf(lines: string[]): Parameter[] {
  const parameters: Parameter[] = [];
  for (const [index, line] of lines.entries()) {
    if (PREAMBLE.test(line)) continue;
    const [, name, text = ''] = ASSIGNMENT.exec(line) ?? [];
    const value = literalIn(text);
    if (!name || value === undefined || parameters.some((known) => known.name === name)) break;
    parameters.push({ name, value, line: index + 1 });
  }
  return parameters;
}

export function parseScript(text: string, path?: string): Script {
  const source = text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const lines = source.split('\n');
  const name = nameOf({ path });
  if (source.includes('\0'))
    throw new ErrandError('input', `${name} is not text. Give a script, as from "runs export".`);
  const header = headerOf(lines, name);
  if (lines.every((line) => /^\s*(#|$)/.test(line))) throw new ErrandError('input', `${name} has no calls.`);
  return { ...header, source, path, parameters: parametersOf(lines) };
}

export const readScript = (path: string): Script => parseScript(readText(path, MAX_BYTES), path);

/** A value takes the type of its default. As text it is only ever typed: a last line break must not press Enter. */
function typed(text: string, { name, value }: Parameter): Parameter['value'] {
  const refuse = (expected: string) => new ErrandError('input', `"${name}" cannot be "${text}": expected ${expected}.`);
  if (typeof value === 'number' || value instanceof Numeral) {
    if (!/^-?\d+(\.\d+)?$/.test(text.trim())) throw refuse('a number');
    const number = readNumeral(text.trim());
    if (!(number instanceof Numeral && number.isCode)) return number;
    throw refuse(`a number, which has no leading zero. If it is text, write ${name} = "${value}" in the script`);
  }
  if (typeof value !== 'boolean') return text.replace(/\r?\n$/, '\r');
  if (/^(true|false|yes|no|1|0)$/i.test(text.trim())) return /^[ty1]/i.test(text.trim());
  throw refuse('true or false');
}

/** Refuses a name that is no parameter's, and the lack of one that has no default. */
export function requireValues(script: Script, given: string[]): Script {
  const names = script.parameters.map(({ name }) => name);
  const stray = given.find((name) => !names.includes(name));
  if (stray !== undefined) {
    const advice = didYouMean(stray, names) || ` It has ${names.join(', ') || 'none'}.`;
    throw new ErrandError('input', `${nameOf(script)}: there is no parameter "${stray}".${advice}`);
  }
  const lacking = script.parameters.find(({ name, value }) => value === null && !given.includes(name));
  if (!lacking) return script;
  const { name, line } = lacking;
  throw new ErrandError('input', `${nameOf(script)}:${line}: "${name}" has no value. Give --set ${name}=VALUE.`);
}

/** The script with these values for its defaults. Every line keeps its number. */
export function withValues(script: Script, values: Record<string, string>): Script {
  const lines = requireValues(script, Object.keys(values)).source.split('\n');
  const parameters = script.parameters.map((parameter) => {
    const { name, line } = parameter;
    const value = Object.hasOwn(values, name) ? typed(String(values[name]), parameter) : parameter.value;
    if (value !== parameter.value) lines[line - 1] = `${name} = ${pythonLiteral(value)}`;
    return { ...parameter, value };
  });
  return { ...script, source: lines.join('\n'), parameters };
}

export const valuesOf = ({ parameters }: Script): Record<string, string> =>
  Object.fromEntries(parameters.map(({ name, value }) => [name, String(value)]));
