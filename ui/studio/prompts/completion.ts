import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';

export interface Vocabulary {
  /** Paths such as `history[].number`. */
  variables: { path: string; type: string }[];
  blocks: string[];
  prompts: string[];
}

const TAGS = 'if elif else endif for endfor set include extends block endblock macro endmacro'.split(' ');
const OPEN_TAG = /\{[{%](?:(?!\}\}|%\})[\s\S])*$/;
const LOOP = /\{%[-+]?\s*for\s+(\w+)\s+in\s+([\w.]+)/g;

/** What each loop's variable stands for: after `for step in history`, `step` is `history[]`. */
function resolver(before: string): { names: string[]; resolve(path: string): string } {
  const items = new Map<string, string>();
  const resolve = (path: string) => path.replace(/^\w+/, (first) => items.get(first) ?? first);
  for (const [, name = '', list = ''] of before.matchAll(LOOP)) items.set(name, `${resolve(list)}[]`);
  return { names: [...items.keys()], resolve };
}

function optionsAt(tag: string, before: string, { variables, blocks, prompts }: Vocabulary): Completion[] {
  const named = (labels: string[]) => labels.map((label) => ({ label }));
  if (/^\{%[-+]?\s*$/.test(tag)) return named(TAGS);
  if (/^\{%[-+]?\s*block\s+$/.test(tag)) return named(blocks);
  if (/\b(include|extends|import|from)\s+["']$/.test(tag)) return named(prompts);
  if (/\|\s*$/.test(tag) || tag.split('"').length % 2 === 0) return [];
  const { names, resolve } = resolver(before);
  const prefix = resolve(/[\w.]+\.$/.exec(tag)?.[0] ?? '');
  const fields = variables
    .filter(({ path }) => path.startsWith(prefix) && !path.slice(prefix.length).includes('.'))
    .map(({ path, type }) => ({ label: path.slice(prefix.length), detail: type.replace(/\{.*\}/, '{…}') }));
  return prefix ? fields : [...fields, ...named(names)];
}

/** Inside `{{ }}` and `{% %}`: variables and their fields, tags, blocks and the names of prompts. */
export function complete({ state, pos, explicit }: CompletionContext, vocabulary: Vocabulary): CompletionResult | null {
  const before = state.sliceDoc(0, pos);
  const tag = OPEN_TAG.exec(before.slice(-2000))?.[0];
  if (tag === undefined) return null;
  const word = /(?<=\b(?:include|extends|import|from)\s+["'])[\w/-]*$|\w*$/.exec(tag)?.[0] ?? '';
  if (!word && !explicit && !/(\{\{-? ?|\.|["'])$/.test(tag)) return null;
  return { from: pos - word.length, options: optionsAt(tag.slice(0, tag.length - word.length), before, vocabulary) };
}
