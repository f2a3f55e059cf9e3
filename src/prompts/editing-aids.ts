import { isShipped } from './catalogue.ts';
import { findIncluders } from './check/includers.ts';
import { ejectedText } from './eject.ts';
import type { Prompts } from './prompts.ts';
import { isCard } from './prompts.ts';
import { TemplateError } from './template/fault.ts';
import { type Fields, printType, type VariableType } from './variable-types.ts';

const NEW_CARD = '---\nmatch: ["example.com"]\n---\n';

/** A file that is being mended must not hide what the others can tell. */
function unlessFaulty<Result>(work: () => Result): Result | undefined {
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

/** Texts to begin an override from, none of which changes anything: the whole file, and each block. */
export function startersFor(prompts: Prompts, name: string): { block?: string; text: string }[] {
  const { catalogue } = prompts;
  const [winner] = catalogue.versions(name);
  if (!winner) return [{ text: isCard(name) ? NEW_CARD : '' }];
  if (!isShipped(winner)) return [];
  return [undefined, ...blocksOf(prompts, name)].map((block) => ({ block, text: ejectedText(catalogue, name, block) }));
}

export const matchOf = ({ catalogue }: Prompts, name: string): string[] | undefined =>
  isCard(name) ? unlessFaulty(() => catalogue.matchOf(name)) : undefined;
