import { type Document, isPair, type Scalar, visit } from 'yaml';
import { withoutFence } from './text.ts';

/** YAML as it is pasted from a web page: in a code fence, or with a space after a key that cannot break. */
export const strictYaml = (source: string): string => withoutFence(source).replace(/^([ -]*[\w-]+:)\u00a0/gm, '$1 ');

/** Each value with no quotes around it, and the keys that lead to it. */
function bareValues(document: Document): [Scalar, string[]][] {
  const found: [Scalar, string[]][] = [];
  visit(document, {
    Scalar(place, node, ancestors) {
      if (place === 'key' || node.type !== 'PLAIN') return;
      found.push([node, ancestors.filter(isPair).map(({ key }) => String(key))]);
    },
  });
  return found;
}

/** Gives `19.90` and `01234` as text, where YAML would make 19.9 and 1234 of them. `read` may decide otherwise. */
export function keepSpellings(
  document: Document,
  read: (text: string, keys: string[], value: number | boolean) => unknown = (text, _, value) =>
    typeof value === 'number' ? text : value,
): void {
  for (const [node, keys] of bareValues(document)) {
    const { value, source = '' } = node;
    const isRespelt = (typeof value === 'number' || typeof value === 'boolean') && String(value) !== source;
    if (isRespelt) node.value = read(source, keys, value);
  }
}

/**
 * The first value that YAML cuts short at a `#` which may belong to it, as in `Order #42 placed`.
 * `isProse` tells the fields that hold free text, where `#sale` and `# 42` are in doubt too.
 */
export function findCutValue(document: Document, source: string, isProse: (keys: string[]) => boolean) {
  for (const [{ range, value }, keys] of bareValues(document)) {
    const isText = typeof value === 'string' || value === null;
    const comment = isProse(keys) ? /[ \t]*#(?=[^\s#]| \d)/y : isText ? /[ \t]*#(?=\d)/y : undefined;
    if (!comment || !range) continue;
    comment.lastIndex = range[1];
    if (!comment.test(source)) continue;
    const advice = 'Put the whole value in quotes or, if it is a comment, move it to a line of its own.';
    return {
      offset: comment.lastIndex - 1,
      text: `YAML takes the rest of "${keys.at(-1)}" from # on for a comment. ${advice}`,
    };
  }
  return undefined;
}
