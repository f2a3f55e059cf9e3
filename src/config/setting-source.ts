import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { isMap, isScalar, LineCounter, parseDocument } from 'yaml';
import { ErrandError } from '../core/errors.ts';
import { settingInfo } from '../core/setting.ts';
import { readText } from '../util/files.ts';
import { didYouMean, nearest } from '../util/nearest.ts';
import { isFile, isThere } from '../util/paths.ts';
import { shorten } from '../util/text.ts';
import { findCutValue, keepSpellings, strictYaml } from '../util/yaml-as-written.ts';
import { kindOf, type SettingCatalog, type SettingValues, variableOf } from './catalog.ts';

const MAX_FILE_BYTES = 2 ** 20;
const BOOLEANS: Record<string, boolean> = {
  true: true,
  yes: true,
  on: true,
  1: true,
  false: false,
  no: false,
  off: false,
  0: false,
};

/** Brings text from a flag, a variable or a file to the type that the setting holds. */
function convert(value: unknown, kind: string): unknown {
  if (kind === 'array') return [value].flat().map((item) => (typeof item === 'number' ? String(item) : item));
  if (kind === 'record' && (typeof value === 'string' || Array.isArray(value))) {
    const pairs = [value].flat().map((pair) => /^([^=]+)=(.*)$/s.exec(String(pair))?.slice(1));
    return pairs.every((pair) => pair !== undefined) ? Object.fromEntries(pairs) : value;
  }
  if (kind === 'string' && typeof value === 'number') return String(value);
  if (typeof value !== 'string') return value;
  if (kind === 'number' && value.trim() !== '' && !Number.isNaN(Number(value))) return Number(value);
  return kind === 'boolean' ? (BOOLEANS[value.toLowerCase()] ?? value) : value;
}

function resolvePaths(value: unknown, folder: string): unknown {
  if (Array.isArray(value)) return value.map((item) => resolvePaths(item, folder));
  return typeof value === 'string' ? resolve(folder, value.replace(/^~(?=$|[\\/])/, homedir())) : value;
}

/** Checks one source's values. `nameOf` says where a key stood, for errors; paths count from `folder`. */
export function checkValues(
  { schemas }: SettingCatalog,
  raw: SettingValues,
  folder: string,
  nameOf: (key: string) => string,
): SettingValues {
  const checked: SettingValues = {};
  for (const [written, value] of Object.entries(raw)) {
    const key = written.replace(/[-_]([a-z])/g, (_, letter: string) => letter.toUpperCase());
    const schema = schemas.get(key);
    if (!schema) {
      const advice = didYouMean(key, schemas.keys()) || ' "errand run --help" lists them.';
      throw new ErrandError('input', `${nameOf(written)} is not a setting.${advice}`);
    }
    if (value === undefined || value === null) continue;
    const { path, secret, value: placeholder } = settingInfo(schema);
    const parsed = schema.safeParse(convert(value, kindOf(schema)));
    if (!parsed.success) {
      const reason = parsed.error.issues[0]?.message.replace(/^Invalid (input|option): |, received \w+$/g, '');
      const shown = secret ? 'that value' : shorten(JSON.stringify(value), 80);
      const fault = reason === 'expected record' ? `expected ${placeholder}` : reason;
      throw new ErrandError('input', `${nameOf(written)} cannot be ${shown}: ${fault}.`);
    }
    checked[key] = path ? resolvePaths(parsed.data, folder) : parsed.data;
  }
  return checked;
}

export function settingsFromEnvironment(catalog: SettingCatalog, env: NodeJS.ProcessEnv, cwd: string): SettingValues {
  const keys = new Map([...catalog.schemas.keys()].map((key) => [variableOf(key), key]));
  const raw: SettingValues = {};
  for (const [variable, value] of Object.entries(env)) {
    if (!value || !variable.startsWith('ERRAND_') || /^ERRAND_(HOME$|SECRET_)/.test(variable)) continue;
    const key = keys.get(variable);
    const schema = key && catalog.schemas.get(key);
    if (key && schema) raw[key] = ['array', 'record'].includes(kindOf(schema)) ? value.split(/\s*,\s*/) : value;
    else refuseMisspelling(variable, [...keys.keys(), 'ERRAND_HOME']);
  }
  return checkValues(catalog, raw, cwd, variableOf);
}

/** Other programs may use the prefix too, so only a name that is close to a setting's is an error. */
function refuseMisspelling(variable: string, known: string[]): void {
  const bare = (name: string) => name.slice('ERRAND_'.length);
  const meant = bare(variable).length > 3 ? nearest(bare(variable), known.map(bare)) : undefined;
  if (meant) throw new ErrandError('input', `${variable} is not a setting. Did you mean ERRAND_${meant}?`);
}

/** The settings in a YAML file; none if there is no such file. Paths count from `folder`. */
export function settingsFromFile(catalog: SettingCatalog, file: string, folder: string): SettingValues {
  if (!isThere(file)) return {};
  if (!isFile(file)) throw new ErrandError('input', `${file} is not a regular file, or is a link to nothing.`);
  const lineCounter = new LineCounter();
  const source = strictYaml(readText(file, MAX_FILE_BYTES));
  const document = parseDocument(source, { lineCounter, prettyErrors: false });
  const at = (offset = 0) => `${file}:${Object.values(lineCounter.linePos(offset)).join(':')}:`;
  const [fault] = document.errors;
  if (fault) throw new ErrandError('input', `${at(fault.pos[0])} ${fault.message}.`);
  const cut = findCutValue(document, source, ([key]) => key === 'note');
  if (cut) throw new ErrandError('input', `${at(cut.offset)} ${cut.text}`);
  keepSpellings(document);
  const { contents } = document;
  if (contents === null || (isScalar(contents) && contents.value === null)) return {};
  if (!isMap(contents)) throw new ErrandError('input', `${at()} expected settings such as "maxSteps: 20", one a line.`);
  const offsetOf = (key: string) => contents.items.find((pair) => String(pair.key) === key)?.key.range[0];
  const { version = 1, ...raw } = document.toJS();
  if (Number(version) !== 1)
    throw new ErrandError('input', `${at(offsetOf('version'))} this Errand reads only version 1. Upgrade it.`);
  return checkValues(catalog, raw, folder, (key) => `${at(offsetOf(key))} "${key}"`);
}
