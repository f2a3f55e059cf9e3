import { pathOf } from '../check/shapes.ts';
import type { Template } from '../template/syntax.ts';
import { childrenOf, type Node, walk } from '../template/walk.ts';

/** What code reads or a model must write back: tags, flags, calls, names with an underscore, and quoted keys. */
const VERBATIM = /<\/?[a-z]+>|(?<![\w-])--[a-z][a-z-]+|\b[a-z_]+\((?!s\))|\b[a-z]+(?:_[a-z]+)+\b|"[a-z_]+"/g;

/** The strings that a node compares, looks up or passes on, unlike those that it prints. */
function keysOf(node: Node): string[] {
  const isKeyed = ['compare', 'call', 'item', 'include', 'extends', 'import'].includes(node.kind);
  const parts = node.kind === 'filter' ? node.keywords.map(([, value]) => value) : isKeyed ? childrenOf(node) : [];
  return parts
    .flatMap((part) => (part.kind === 'list' || part.kind === 'tuple' ? part.items : part))
    .flatMap((part) => (part.kind === 'literal' && typeof part.value === 'string' ? JSON.stringify(part.value) : []));
}

/** Each part as it is written, with how often a translation must have it. */
function partsOf({ body }: Template): Map<string, number> {
  const parts = new Map<string, number>();
  const count = (part: string) => parts.set(part, (parts.get(part) ?? 0) + 1);
  const note = (part: string) => parts.set(part, parts.get(part) ?? 1);
  for (const node of walk(body)) {
    if (node.kind === 'text') for (const found of node.text.match(VERBATIM) ?? []) note(found);
    if (node.kind === 'block') note(`{% block ${node.name} %}`);
    if (node.kind === 'for') count(`{% for … in ${pathOf(node.items) ?? '…'} %}`);
    if (node.kind === 'name' || node.kind === 'attribute') note(pathOf(node) ?? node.name);
    // `quote` keeps a page's text apart from ours.
    if (node.kind === 'filter') (node.name === 'quote' ? count : note)(`| ${node.name}`);
    if (node.kind === 'call') count(`${pathOf(node.target) ?? '…'}(${keysOf(node).join(', ')})`);
    if (node.kind === 'print' && pathOf(node.value)) count(`{{ ${pathOf(node.value)} }}`);
    if (node.kind === 'if')
      for (const tested of walk([node.test])) if (tested.kind === 'name') note(`{% if ${tested.name} %}`);
    for (const key of keysOf(node)) note(`the template's string ${key}`);
  }
  return parts;
}

const namesIn = ({ body }: Template): string[] =>
  [...walk(body)].flatMap((node) => (node.kind === 'name' || node.kind === 'attribute' ? node.name : []));

/** What a translation drops of its original, and the variables and blocks that it makes up. */
export function compareParts(original: Template, translated: Template): { lost: string[]; added: string[] } {
  const kept = partsOf(translated);
  const known = new Set([...namesIn(original), ...original.blocks.keys()]);
  return {
    lost: [...partsOf(original)].flatMap(([part, times]) => ((kept.get(part) ?? 0) < times ? part : [])),
    added: [...new Set([...namesIn(translated), ...translated.blocks.keys()])].filter((name) => !known.has(name)),
  };
}

/** The words that a template prints of its own. */
export function wordsIn({ body }: Template): string[] {
  const keys = new Set([...walk(body)].flatMap(keysOf));
  const texts = [...walk(body)].flatMap((node) => {
    if (node.kind === 'text') return node.text;
    const isPrinted =
      node.kind === 'literal' && typeof node.value === 'string' && !keys.has(JSON.stringify(node.value));
    return isPrinted && /\s/.test(String(node.value)) ? String(node.value) : [];
  });
  return (
    texts
      .join(' ')
      .replace(VERBATIM, ' ')
      .match(/\p{L}{2,}/gu) ?? []
  );
}
