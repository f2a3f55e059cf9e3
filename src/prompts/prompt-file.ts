import { realpathSync, statSync } from 'node:fs';
import { explainFileError } from '../core/errors.ts';
import { isShippedFile, readText } from '../util/files.ts';
import { isInside } from '../util/paths.ts';
import { type Compiled, compile } from './compile.ts';
import { type Source, TemplateError } from './template/fault.ts';
import { MAX_TEMPLATE_BYTES } from './template/limits.ts';

export interface Layer {
  name: string;
  folder: string;
  /** The folder of the layer that this one is a translation of. */
  translates?: string;
  /** For a saved variant: the folders in which each of its files takes the place of the user's own. */
  replaces?: string[];
}

/** A file system's clock is coarse: a second change this soon after the first might leave the same stamp. */
const CLOCK_TICK_MS = 20;

/** Differs whenever the file or folder may have changed. It is 0 for one that does not exist. */
export function stampOf(path: string): number {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return 0;
    return Math.abs(Date.now() - stats.ctimeMs) < CLOCK_TICK_MS ? Number.NaN : stats.ctimeMs + stats.size;
  } catch (error) {
    throw explainFileError(error, path);
  }
}

/** One layer's version of a prompt. It is read when first used, and again once it is stale and has changed. */
export class PromptFile {
  readonly name: string;
  readonly path: string;
  readonly layer: Layer;
  stale = false;
  private readonly supplied: boolean;
  private loaded: Source | undefined;
  private compiled: { source: Source; template: Compiled } | undefined;
  private stamp = Number.NaN;

  constructor(name: string, path: string, layer: Layer, supplied?: string) {
    this.name = name;
    this.path = path;
    this.layer = layer;
    this.supplied = supplied !== undefined;
    if (supplied !== undefined) this.loaded = { file: path, text: supplied };
  }

  get source(): Source {
    if (this.loaded && (this.supplied || !this.stale)) return this.loaded;
    const stamp = stampOf(this.path);
    if (!this.loaded || stamp !== this.stamp) this.loaded = this.read(stamp !== 0);
    this.stamp = stamp;
    this.stale = false;
    return this.loaded;
  }

  get template(): Compiled {
    const { source } = this;
    if (this.compiled?.source !== source) this.compiled = { source, template: compile(source) };
    return this.compiled.template;
  }

  get isLinkToFolder(): boolean {
    return statSync(this.path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  }

  private read(exists: boolean): Source {
    const fail = (text: string): never => {
      throw new TemplateError({ file: this.path, text: '' }, 0, text);
    };
    if (!exists) fail('This file is gone, or is a link to nothing.');
    if (isShippedFile(this.path)) return { file: this.path, text: readText(this.path) };
    if (!isInside(realpathSync.native(this.layer.folder), realpathSync.native(this.path))) {
      fail(`This is a link to a file outside ${this.layer.folder}. Copy the file instead.`);
    }
    const stats = statSync(this.path);
    if (!stats.isFile()) fail('This is not a regular file.');
    if (stats.size > MAX_TEMPLATE_BYTES) fail('The file is over the limit of 1 MiB for a template.');
    return { file: this.path, text: readText(this.path) };
  }
}
