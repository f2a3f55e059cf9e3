import type { Expression } from '../template/syntax.ts';
import { type Node, walk } from '../template/walk.ts';

/** A cheap test of a file's text, so that most files need no parsing to be ruled out. */
export const mayReferToFiles = (text: string): boolean => /\{%[-+\s]*(extends|include|import|from)\b/.test(text);

export const fileExpressions = (body: readonly Node[]): Expression[] =>
  [...walk(body)].flatMap((node) => ('file' in node ? [node.file] : []));

export const stringsIn = (nodes: readonly Node[]): string[] =>
  [...walk(nodes)].flatMap((node) => (node.kind === 'literal' && typeof node.value === 'string' ? [node.value] : []));

/** For each branch of the expression, the names to try in turn. Undefined if a name is computed. */
export function namesIn(file: Expression): string[][] | undefined {
  if (file.kind === 'condition' && file.no) {
    const [yes, no] = [namesIn(file.yes), namesIn(file.no)];
    return yes && no && [...yes, ...no];
  }
  const items = file.kind === 'list' || file.kind === 'tuple' ? file.items : [file];
  return items.every(({ kind }) => kind === 'literal') ? [stringsIn(items)] : undefined;
}
