import type { Span } from './caret.ts';
import { styleOf } from './dom.ts';
import { editorText, isCodeEditor } from './editor-text.ts';
import { isTextInput } from './roles.ts';

/** The stretches of a text that have each format, such as `bold` or `heading 2`. */
export type Formats = Map<string, Span[]>;

const BY_TAG: Record<string, string> = {
  a: 'link',
  blockquote: 'quote',
  code: 'code',
  pre: 'code',
  ol: 'numbered',
  ul: 'bulleted',
  sub: 'subscript',
  sup: 'superscript',
};

function formatsAt(element: Element, editor: Element): string[] {
  const names = new Set<string>();
  for (let one: Element | null = element; one && one !== editor; one = one.parentElement) {
    const { textDecorationLine, backgroundColor, display } = styleOf(one);
    const byTag = BY_TAG[one.localName] ?? (/^h\d$/.test(one.localName) ? `heading ${one.localName[1]}` : undefined);
    if (byTag) names.add(byTag);
    if (textDecorationLine.includes('line-through')) names.add('struck');
    if (byTag) continue;
    if (textDecorationLine.includes('underline')) names.add('underlined');
    // An editor may shade the bold or italic words that its caret is in.
    const isShaded = display === 'inline' && backgroundColor !== 'rgba(0, 0, 0, 0)';
    if (isShaded && !one.matches('strong, b, em, i, s, u')) names.add('highlighted');
  }
  const [own, base] = [styleOf(element), styleOf(editor)];
  const isHeading = [...names].some((name) => name.startsWith('heading'));
  const hasOwnLook = isHeading || ['link', 'code', 'quote', 'subscript', 'superscript'].some((name) => names.has(name));
  if (!isHeading && Number(own.fontWeight) >= 600 && Number(own.fontWeight) > Number(base.fontWeight))
    names.add('bold');
  if (own.fontStyle !== base.fontStyle) names.add('italic');
  if (own.textAlign !== base.textAlign && /center|right|justify/.test(own.textAlign))
    names.add(`aligned ${own.textAlign}`);
  if (!hasOwnLook && own.color !== base.color) names.add(own.color);
  if (!hasOwnLook && own.fontSize !== base.fontSize) names.add(own.fontSize);
  return [...names];
}

/** A rich editor's formatting. The colours of a code editor are none. */
export function formatsOf(editor: Element): Formats {
  const formats: Formats = new Map();
  if (isTextInput(editor) || isCodeEditor(editor)) return formats;
  for (const { node, start, length } of editorText(editor).pieces) {
    if (!length || !node.parentElement) continue;
    for (const name of formatsAt(node.parentElement, editor)) {
      const spans = formats.get(name) ?? [];
      const last = spans.at(-1);
      if (last?.[1] === start) last[1] += length;
      else spans.push([start, start + length]);
      formats.set(name, spans);
    }
  }
  return formats;
}

const minus = ([start, end]: Span, [from, to]: Span): Span[] =>
  (
    [
      [start, Math.min(end, from)],
      [Math.max(start, to), end],
    ] as Span[]
  ).filter(([a, b]) => a < b);

/** The words that have a format in `formats`, but not in `others`. */
export function formattedWords(text: string, formats: Formats, others?: Formats): { format: string; words: string }[] {
  return [...formats].flatMap(([format, spans]) =>
    (others?.get(format) ?? [])
      .reduce((left, taken) => left.flatMap((span) => minus(span, taken)), spans)
      .map((span) => ({ format, words: text.slice(...span) })),
  );
}
