import { findIncluders } from './check/includers.ts';
import { blockAddition, ejectedText } from './eject.ts';
import type { Prompts } from './prompts.ts';
import { isCard } from './prompts.ts';
import { TemplateError } from './template/fault.ts';
import { type Fields, printType, type VariableType } from './variable-types.ts';

/** A file that is being mended must not hide what the others can tell. */
export function unlessFaulty<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof TemplateError) return undefined;
    throw error;
  }
}

function* pathsOf(fields: Fields, prefix = ''): Generator<[path: string, type: string]> {
  for (const [name, declared] of fields) {
    let [path, type]: [string, VariableType] = [prefix + name, declared];
    yield [path, printType(type)];
    while (type.kind === 'list') [path, type] = [`${path}[]`, type.item];
    if (type.kind === 'object') yield* pathsOf(type.fields, `${path}.`);
  }
}

/** What a prompt may use, as paths such as `history[].number`: its own variables, or else those of its includers. */
export function variablesFor({ catalogue }: Prompts, name: string): { path: string; type: string }[] {
  const includers = findIncluders(catalogue, unlessFaulty);
  const found = new Map<string, string>();
  const names = new Set([name]);
  for (const one of names) {
    const declared = unlessFaulty(() => catalogue.declared(one, 'vars'));
    for (const [path, type] of pathsOf(declared ?? new Map())) found.set(path, type);
    if (!declared) for (const includer of includers.get(one) ?? []) names.add(includer);
  }
  return [...found].map(([path, type]) => ({ path, type }));
}

export function blocksOf({ catalogue }: Prompts, name: string): string[] {
  const lowestFirst = catalogue.versions(name).toReversed();
  return [...new Set(lowestFirst.flatMap((file) => unlessFaulty(() => [...file.template.blocks.keys()]) ?? []))];
}

export interface Starter {
  block?: string | undefined;
  /** It holds a copy of the block's text to reword, where the usual one adds to the block. */
  copy?: boolean;
  text: string;
}

/** Texts to begin an override from, none of which changes anything. `pattern` is where a new card applies. */
export function startersFor(prompts: Prompts, name: string, pattern?: string): Starter[] {
  const { catalogue } = prompts;
  if (!prompts.has(name)) {
    return [{ text: isCard(name) ? `---\nmatch: ${JSON.stringify(pattern ? [pattern] : [])}\n---\n` : '' }];
  }
  const ofBlock = (block: string): Starter[] => {
    const [adds, copy] = [blockAddition(name, block), ejectedText(catalogue, name, block)];
    return [{ block, text: adds }, ...(copy.endsWith(adds) ? [] : [{ block, copy: true, text: copy }])];
  };
  return (
    unlessFaulty(() => [{ text: ejectedText(catalogue, name) }, ...blocksOf(prompts, name).flatMap(ofBlock)]) ?? []
  );
}

export const matchOf = ({ catalogue }: Prompts, name: string): string[] | undefined =>
  isCard(name) ? unlessFaulty(() => catalogue.matchOf(name)) : undefined;
