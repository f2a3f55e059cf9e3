import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ErrandError, explainFileError } from '../core/errors.ts';
import { SHIPPED_FOLDER } from '../util/files.ts';
import type { Compiled } from './compile.ts';
import type { FrontMatter } from './front-matter.ts';
import { nearestPrompt } from './nearest-prompt.ts';
import { type Layer, PromptFile, stampOf } from './prompt-file.ts';
import type { Source } from './template/fault.ts';
import type { Loader } from './template/render-template.ts';

export const EXTENSIONS = ['.md', '.txt', '.jinja2'];
const EXTENSION = new RegExp(`(\\${EXTENSIONS.join('|\\')})$`, 'i');
const MAX_ENTRIES = 10_000;
export const SUPPLIED: Layer = { name: 'supplied', folder: '' };

/** Only those who work on Errand itself edit its own prompts, so these are not looked at on every quick step. */
const SHIPPED_REFRESH_MS = 2000;

export const isShipped = ({ path }: PromptFile): boolean => path.startsWith(SHIPPED_FOLDER);

export const isShippedLayer = ({ folder }: Layer): boolean => folder.startsWith(SHIPPED_FOLDER);

const isOwnIn = (file: PromptFile, folders: readonly string[]): boolean =>
  folders.includes(file.layer.folder) && !isShipped(file);

function dropReplaced(found: Map<string, PromptFile>): void {
  for (const { name, layer } of found.values()) {
    const { replaces } = layer;
    const old = replaces && [...found.values()].find((file) => file.name === name && isOwnIn(file, replaces));
    if (old) found.delete(old.path);
  }
}

/** Which files the layers hold, and which of them a name means. */
export class Catalogue implements Loader {
  private readonly layers: readonly Layer[];
  private readonly supplied: PromptFile[];
  private readonly draft: PromptFile | undefined;
  private readonly folders = new Map<string, number>();
  private byPath = new Map<string, PromptFile>();
  private byName = new Map<string, PromptFile[]>();
  private shippedSeenAt = 0;
  private sortedNames: string[] | undefined;
  /** Files that are not prompts, by their extension. */
  ignored: PromptFile[] = [];

  constructor(layers: readonly Layer[], supplied: Record<string, string>, draft?: PromptFile) {
    this.draft = draft;
    this.layers = layers;
    this.supplied = Object.entries(supplied).map(([name, text]) => new PromptFile(name, `<${name}>`, SUPPLIED, text));
    this.scan();
  }

  /** Looks only at folders. A file is looked at when it is next used. */
  refresh(): void {
    const withShipped = performance.now() - this.shippedSeenAt > SHIPPED_REFRESH_MS;
    if (withShipped) this.shippedSeenAt = performance.now();
    for (const file of this.byPath.values()) file.stale ||= withShipped || !isShipped(file);
    for (const [folder, stamp] of this.folders) {
      if (stampOf(folder) === stamp) continue;
      this.scan();
      return;
    }
  }

  files(): PromptFile[] {
    return [...this.byPath.values()];
  }

  names(): string[] {
    this.sortedNames ??= [...this.byName.keys()].sort();
    return [...this.sortedNames];
  }

  /** Every layer's version of a prompt, the winner first. */
  versions(name: string): readonly PromptFile[] {
    return this.byName.get(name) ?? [];
  }

  /** As `versions`, for a name as a person writes it: with or without an extension. */
  lookUp(written: string): readonly PromptFile[] {
    return this.byName.get(written) ?? this.versions(posix.normalize(written).replace(EXTENSION, ''));
  }

  /** The user's highest version of a prompt in these layers' folders. */
  ownIn(name: string, folders: readonly string[]): PromptFile | undefined {
    return this.lookUp(name).find((file) => isOwnIn(file, folders));
  }

  /** The versions that a file overrides. */
  below(file: PromptFile): readonly PromptFile[] {
    const versions = this.versions(file.name);
    return versions.slice(versions.findLastIndex(({ layer }) => layer === file.layer) + 1);
  }

  /** What the lowest layer that says so declares. */
  declared<Key extends 'vars' | 'requires'>(name: string, key: Key): FrontMatter[Key] {
    return this.versions(name).findLast(({ template }) => template.front[key])?.template.front[key];
  }

  /** What the highest layer that says so sets. */
  isSet(name: string, key: 'house_rules' | 'translate'): boolean {
    return this.versions(name).find(({ template }) => key in template.front)?.template.front[key] ?? true;
  }

  /** A card that overrides another keeps its `match` unless it has its own. */
  matchOf(name: string): string[] | undefined {
    return this.versions(name).find(({ template }) => template.front.match)?.template.front.match;
  }

  fileOf(source: Source): PromptFile | undefined {
    return this.byPath.get(source.file);
  }

  find(name: string, from: Source): Compiled | undefined {
    const versions = this.lookUp(name);
    const own = versions.find(({ path }) => path === from.file);
    return (own ? this.below(own) : versions)[0]?.template;
  }

  explainMissing(name: string): string {
    if (this.lookUp(name).length > 0) return `This file names itself, and no lower layer has a "${name}".`;
    if (/^[/\\]|^\w:|(^|[/\\])\.\.([/\\]|$)/.test(name)) return `"${name}" is outside the prompt layers.`;
    const meant = nearestPrompt(name.replace(EXTENSION, ''), this.names());
    return `No layer has a prompt "${name}".${meant ? ` Did you mean "${meant}"?` : ''}`;
  }

  private scan(): void {
    const found = new Map<string, PromptFile>();
    this.folders.clear();
    this.ignored = [];
    for (const layer of this.layers) {
      if (this.draft?.layer === layer) found.set(this.draft.path, this.draft);
      this.scanLayer(layer, found);
    }
    this.dropTranslated(found);
    dropReplaced(found);
    for (const file of this.supplied) found.set(file.path, file);
    this.byPath = found;
    this.byName = new Map();
    this.sortedNames = undefined;
    for (const file of found.values()) this.byName.set(file.name, [...this.versions(file.name), file]);
  }

  /** A profile's file may add to the layers below it, so its translation takes its place rather than lying over it. */
  private dropTranslated(found: Map<string, PromptFile>): void {
    const taken = new Map<string, Layer>();
    for (const { name, layer, path } of found.values()) {
      const original = layer.translates ?? layer.folder;
      if (original === this.layers.at(-1)?.folder) continue;
      const key = join(original, name);
      if ((taken.get(key) ?? layer) !== layer) found.delete(path);
      else if (layer.translates) taken.set(key, layer);
    }
  }

  private scanLayer(layer: Layer, found: Map<string, PromptFile>): void {
    const prefixes = [''];
    let count = 0;
    for (const prefix of prefixes) {
      const folder = join(layer.folder, prefix);
      for (const entry of this.entriesOf(folder)) {
        if (++count > MAX_ENTRIES) {
          throw new ErrandError(
            'input',
            `${layer.folder} holds over 10,000 files. Keep prompts in a folder of their own.`,
          );
        }
        const [name, path] = [prefix + entry.name, join(folder, entry.name)];
        if (layer.translates && name === 'profiles') continue;
        if (entry.isDirectory()) prefixes.push(`${name}/`);
        else if (!EXTENSION.test(name)) this.ignored.push(new PromptFile(name, path, layer));
        else if (!found.has(path)) {
          found.set(path, this.byPath.get(path) ?? new PromptFile(name.replace(EXTENSION, ''), path, layer));
        }
      }
    }
  }

  private entriesOf(folder: string) {
    const stamp = stampOf(folder);
    this.folders.set(folder, stamp);
    try {
      const entries = stamp === 0 ? [] : readdirSync(folder, { withFileTypes: true });
      // Editors keep their locks and backups in hidden files.
      return entries.filter(({ name }) => !/^[.#~]|~$/.test(name)).sort((a, b) => (a.name < b.name ? -1 : 1));
    } catch (error) {
      throw explainFileError(error, folder);
    }
  }
}
