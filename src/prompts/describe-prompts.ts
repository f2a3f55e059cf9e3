import type { Catalogue } from './catalogue.ts';
import { ancestorsOf } from './check/analysis.ts';
import { textToCopy } from './eject.ts';
import { printDiff } from './print-diff.ts';
import type { PromptFile } from './prompt-file.ts';
import { refuse } from './template/fault.ts';
import { walk } from './template/walk.ts';
import { printFields } from './variable-types.ts';
import { blockBody, parseText, writeOut } from './write-out.ts';

interface PromptSummary {
  name: string;
  /** The layer that wins, and its file. */
  layer: string;
  file: string;
  variables: string[];
  /** The declaration, with types. */
  declaration: string;
  blocks: string[];
  /** Of the fixed text on all branches, in this file and those that it extends, without what it includes. */
  tokens: number;
  match?: string[];
  untried?: boolean;
}

export const winnerOf = (catalogue: Catalogue, name: string): PromptFile =>
  catalogue.lookUp(name)[0] ?? refuse(catalogue.explainMissing(name));

export function summarise(
  catalogue: Catalogue,
  file: PromptFile,
  countTokens: (text: string) => number,
): PromptSummary {
  const { name, layer, path, template } = file;
  const family = [template, ...ancestorsOf(template, catalogue)];
  const variables = catalogue.declared(name, 'vars') ?? new Map();
  const texts = family.flatMap(({ body }) => [...walk(body)].map((node) => (node.kind === 'text' ? node.text : '')));
  return {
    name,
    layer: layer.name,
    file: path,
    variables: [...variables.keys()],
    declaration: printFields(variables),
    blocks: [...new Set(family.toReversed().flatMap(({ blocks }) => [...blocks.keys()]))],
    tokens: countTokens(texts.join('').trim()),
    match: catalogue.matchOf(name),
    untried: template.front.untried,
  };
}

/** What a file changes in the layers below it, as a unified diff: block by block if it extends its own name. */
export function diffOverride(catalogue: Catalogue, file: PromptFile): string {
  const { template } = file;
  const below = catalogue.below(file);
  const textOf = (one: PromptFile, block?: string): string => {
    const whole = writeOut(catalogue, one);
    if (whole === undefined || block === undefined) return whole ?? textToCopy(one.template, block);
    const parsed = parseText(whole);
    const found = parsed.blocks.get(block);
    return found ? blockBody(parsed, found) : '';
  };
  const section = (lower: PromptFile | undefined, block?: string): string => {
    const hunks = printDiff(lower ? textOf(lower, block) : '', textOf(file, block));
    const suffix = block ? ` (block ${block})` : '';
    return hunks && `--- ${lower?.path ?? '/dev/null'}${suffix}\n+++ ${file.path}${suffix}\n${hunks}`;
  };
  if (!below[0] || ancestorsOf(template, catalogue)[0]?.file !== below[0].path) return section(below[0]);
  const blocks = template.body.flatMap((node) => (node.kind === 'block' ? [node.name] : []));
  const ownerOf = (block: string) => below.find((lower) => lower.template.blocks.has(block));
  return blocks.flatMap((block) => section(ownerOf(block), block) || []).join('\n');
}
