import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { ErrandError, errorText } from '../../core/errors.ts';
import { sha256 } from '../../util/digest.ts';
import { readText, writeAtomically } from '../../util/files.ts';
import { refuseNewerFormat } from '../../util/json-lines.ts';
import { packagePath } from '../../util/package-root.ts';
import { isFolder, isThere } from '../../util/paths.ts';
import { Catalogue, EXTENSIONS } from '../catalogue.ts';
import { compile } from '../compile.ts';
import { textToCopy } from '../eject.ts';
import type { PromptFile } from '../prompt-file.ts';
import { TemplateError } from '../template/fault.ts';
import { compareParts, wordsIn } from './lost-parts.ts';

const VERSION = 1;
const RECORD = z.object({
  version: z.number(),
  language: z.string().min(1),
  /** For each translated prompt, a hash of the original that it was made from. */
  originals: z.record(z.string(), z.string()),
});

type Stored = z.output<typeof RECORD>;

/** A shipped prompt that has words. `key` is its path in a translation's folder, with no extension. */
export interface Original {
  key: string;
  file: PromptFile;
}

export type Standing = { state: 'current' | 'missing' } | { state: 'outdated'; reason: string };

const recordIn = (folder: string): string => join(folder, 'translation.json');

const hashOf = ({ file }: Original): string => sha256(textToCopy(file.template)).slice(0, 16);

/** Undefined for a folder that is no translation. */
export function readRecord(folder: string): Stored | undefined {
  const path = recordIn(folder);
  if (!existsSync(path)) return undefined;
  const text = readText(path);
  let stored: { version?: number } | null = null;
  try {
    stored = JSON.parse(text);
    refuseNewerFormat(path, stored?.version, VERSION);
    return RECORD.parse(stored);
  } catch (error) {
    if (error instanceof ErrandError) throw error;
    throw new ErrandError('input', `${path} is damaged. Remove it, and run "errand prompts translate" again.`);
  }
}

/** Those of `default`, and then those of the shipped profiles. */
export function listOriginals(): Original[] {
  const root = packagePath('prompts');
  const profiles = readdirSync(root).filter(
    (name) => name !== 'default' && isFolder(join(root, name)) && !existsSync(recordIn(join(root, name))),
  );
  return ['default', ...profiles].flatMap((name) =>
    new Catalogue([{ name, folder: join(root, name) }], {})
      .files()
      .filter(({ template }) => template.front.translate !== false && wordsIn(template).length > 0)
      .map((file) => ({ key: name === 'default' ? file.name : `profiles/${name}/${file.name}`, file })),
  );
}

/** Why a text cannot stand for the original. All three are empty if it can. */
export function faultsIn({ file }: Original, text: string, path = '') {
  try {
    const template = compile({ file: path, text });
    return { syntax: '', ...compareParts(file.template, template), words: wordsIn(template) };
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    return { syntax: error.fault.text, lost: [], added: [], words: [] };
  }
}

export const explainFaults = ({ syntax, lost, added }: ReturnType<typeof faultsIn>): string =>
  [syntax, lost.length > 0 && `it lacks ${lost.join(', ')}`, added.length > 0 && `it makes up ${added.join(', ')}`]
    .filter(Boolean)
    .join('; ');

/** The shipped prompts in one language. The first folder is the one written to, and lies over the others. */
export class Translation {
  readonly language: string;
  readonly folder: string;
  private readonly records: Map<string, Stored>;

  constructor(language: string, folder: string, below: string[] = []) {
    const empty = () => ({ version: VERSION, language, originals: {} });
    this.language = language;
    this.folder = folder;
    this.records = new Map([folder, ...below].map((one) => [one, readRecord(one) ?? empty()]));
  }

  standingOf(original: Original): Standing {
    for (const [folder, { originals }] of this.records) {
      const path = this.fileIn(folder, original);
      if (!path) continue;
      const hasChanged = (originals[original.key] ?? hashOf(original)) !== hashOf(original);
      const reason = this.faultOf(original, path) || (hasChanged ? 'the English has changed since' : '');
      return reason ? { state: 'outdated', reason } : { state: 'current' };
    }
    return { state: 'missing' };
  }

  /** The file in the folder that is written to, if there is one. */
  ownFile(original: Original): string | undefined {
    return this.fileIn(this.folder, original);
  }

  /** Makes the folder a profile that is a translation. */
  begin(): void {
    const profile = join(this.folder, 'profile.yaml');
    if (!isThere(profile)) writeAtomically(profile, `language: ${JSON.stringify(this.language)}\n`);
    this.note([]);
  }

  /** Never over a file that is there. The record comes second: a file that it does not name is taken as it is. */
  add(original: Original, text: string): void {
    if (this.ownFile(original)) return;
    writeAtomically(join(this.folder, `${original.key}.md`), text);
    this.note([original]);
  }

  /** Records that its own sound files are of today's English: those not yet recorded or, with `all`, every one. */
  accept(originals: Original[], all: boolean): void {
    const known = this.records.get(this.folder)?.originals ?? {};
    const isSound = (original: Original, path = this.ownFile(original)) => path && !this.faultOf(original, path);
    this.note(originals.filter((original) => (all || !(original.key in known)) && isSound(original)));
  }

  private faultOf(original: Original, path: string): string {
    try {
      return explainFaults(faultsIn(original, readText(path), path));
    } catch (error) {
      return errorText(error);
    }
  }

  private fileIn(folder: string, { key }: Original): string | undefined {
    return EXTENSIONS.map((extension) => join(folder, key + extension)).find(isThere);
  }

  private note(added: Original[]): void {
    const old = readRecord(this.folder);
    const entries = Object.entries({
      ...old?.originals,
      ...Object.fromEntries(added.map((one) => [one.key, hashOf(one)])),
    });
    const originals = Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
    const record = { version: VERSION, language: old?.language ?? this.language, originals };
    this.records.set(this.folder, record);
    writeAtomically(recordIn(this.folder), `${JSON.stringify(record, null, 2)}\n`);
  }
}
