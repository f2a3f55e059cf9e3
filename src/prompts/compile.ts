import { type FrontMatter, parseFrontMatter } from './front-matter.ts';
import { type Source, TemplateError } from './template/fault.ts';
import { parseTemplate } from './template/parse-template.ts';
import type { Template } from './template/syntax.ts';

export interface Compiled extends Template {
  front: FrontMatter;
}

const MAX_CACHED_FILES = 1000;
const MAX_CACHED_CHARACTERS = 4_000_000;

/** Shared by every run in the process. The least recently used comes first. */
const cache = new Map<string, Compiled>();
let characters = 0;

function forget(file: string): void {
  characters -= cache.get(file)?.text.length ?? 0;
  cache.delete(file);
}

function parse(source: Source): Compiled {
  const binary = source.text.indexOf('\0');
  if (binary >= 0) throw new TemplateError(source, binary, 'This is not a text file. Save it as UTF-8 text.');
  const front = parseFrontMatter(source);
  return { ...parseTemplate(source, front.bodyStart), front };
}

export function compile(source: Source): Compiled {
  const known = cache.get(source.file);
  const compiled = known?.text === source.text ? known : parse(source);
  forget(source.file);
  cache.set(source.file, compiled);
  characters += source.text.length;
  while (cache.size > MAX_CACHED_FILES || characters > MAX_CACHED_CHARACTERS) {
    const [oldest = ''] = cache.keys();
    forget(oldest);
  }
  return compiled;
}
