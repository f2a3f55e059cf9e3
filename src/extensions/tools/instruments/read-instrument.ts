import { readdirSync, statSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import { ErrandError } from '../../../core/errors.ts';
import { readText } from '../../../util/files.ts';
import { findCutValue, keepSpellings } from '../../../util/yaml-as-written.ts';
import { isScript } from './script-command.ts';

export const MAX_TEXT_BYTES = 200_000;
const MAX_FILES = 200;
const MAX_DEPTH = 3;
const FENCED = /^\s*---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)/;

export interface Instrument {
  name: string;
  folder: string;
  description: string;
  /** What follows the front matter. */
  instructions: string;
  /** If there are any, they alone decide whether it is relevant. */
  keywords: string[];
  /** The variables that its scripts get, beside the usual ones. */
  env: string[];
  readOnly: boolean;
  /** What its bare name runs. */
  main: string | undefined;
  /** Paths in its folder. Nothing but these can be run or read. */
  scripts: string[];
  documents: string[];
}

const scalar = z.union([z.string(), z.number()]).transform((value) => String(value).trim());
const list = z.union([z.array(scalar), scalar.transform((text) => text.split(/\s*,\s*/))]);

const frontMatter = z.object({
  name: scalar.nullish(),
  description: scalar.nullish(),
  script: scalar.nullish(),
  keywords: list.nullish(),
  env: list.nullish(),
  'read-only': z.union([z.boolean(), z.stringbool()]).nullish(),
});

/** Skills are often written with a colon in a bare description, which YAML forbids, or a `#`: those are read line by line. */
function parseHead(head: string): Record<string, unknown> {
  try {
    const document = parseDocument(head, { logLevel: 'error' });
    if (document.errors.length > 0) throw document.errors[0];
    keepSpellings(document);
    const isCut = findCutValue(document, head, ([key]) => key === 'description');
    return { ...document.toJS(), ...(isCut && { description: readLines(head).description }) };
  } catch {
    return readLines(head);
  }
}

function readLines(head: string): Record<string, string> {
  const lines = head.replace(/\n[ \t]+/g, ' ').matchAll(/^([\w-]+):(.*)$/gm);
  return Object.fromEntries(
    [...lines].map(([, key, value = '']) => [
      key,
      value
        .trim()
        .replace(/^[["'>|]-?|[\]"']$/g, '')
        .trim(),
    ]),
  );
}

function filesIn(folder: string, under = '', depth = 1): string[] {
  return readdirSync(join(folder, under))
    .filter((name) => !/^(\.|node_modules$|__pycache__$|venv$)/.test(name))
    .sort()
    .flatMap((name) => {
      const path = posix.join(under, name);
      const stats = statSync(join(folder, path), { throwIfNoEntry: false });
      if (stats?.isDirectory()) return depth < MAX_DEPTH ? filesIn(folder, path, depth + 1) : [];
      return stats?.isFile() ? [path] : [];
    });
}

/** The file that describes a folder as an instrument, if it is one. */
export function descriptionFile(
  folder: string,
  names = ['skill', basename(folder), 'description', 'readme'],
): string | undefined {
  const files = readdirSync(folder);
  const wanted = names.flatMap((name) => [`${name}.md`, `${name}.txt`]).map((name) => name.toLowerCase());
  return wanted.map((name) => files.find((file) => file.toLowerCase() === name)).find(Boolean);
}

/** Throws an `ErrandError` that says what the folder lacks. */
export function readInstrument(folder: string): Instrument {
  const refuse = (fault: string) => new ErrandError('input', `The instrument in ${folder} ${fault}.`);
  const file = descriptionFile(folder);
  if (!file) throw refuse('has no SKILL.md');
  const text = stripVTControlCharacters(readText(join(folder, file), MAX_TEXT_BYTES));
  const [fenced = '', head = ''] = FENCED.exec(text) ?? [];
  if (!fenced && /^\s*---/.test(text)) throw refuse(`never closes the front matter of ${file} with a line of "---"`);
  const { data: front, error } = frontMatter.safeParse(parseHead(head));
  if (!front) throw refuse(`has a bad "${String(error.issues[0]?.path[0])}" in ${file}`);

  const instructions = text.slice(fenced.length).trim();
  const description =
    front.description ||
    instructions
      .replace(/^#.*$/gm, '')
      .trim()
      .split(/\n\s*\n/)[0];
  if (!description) throw refuse(`has no description in ${file}`);
  const files = filesIn(folder).slice(0, MAX_FILES);
  const scripts = files.filter((path) => isScript(join(folder, path)));
  const named = front.script && posix.normalize(front.script.replaceAll('\\', '/'));
  if (named && !scripts.includes(named)) throw refuse(`names "${front.script}", which is not a script in that folder`);
  const isMain = (path: string) => ['main', 'run', 'index', basename(folder)].includes(posix.parse(path).name);
  return {
    name: (front.name || basename(folder)).replace(/[\s/]+/g, '-'),
    folder,
    description: description.replace(/\s+/g, ' '),
    instructions: instructions === description ? '' : instructions,
    keywords: front.keywords ?? [],
    env: front.env ?? [],
    readOnly: front['read-only'] ?? false,
    main: named || (scripts.length === 1 ? scripts[0] : scripts.find(isMain)),
    scripts,
    documents: files.filter((path) => path !== file && /\.(md|txt)$/i.test(path) && !/^licen[cs]e/i.test(path)),
  };
}
