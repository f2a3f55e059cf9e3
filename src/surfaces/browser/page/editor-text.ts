import { closest, styleOf } from './dom.ts';
import { drawnEditor, editContextOf } from './editors.ts';
import { type Box, boxOf, heightOf, intersect } from './geometry.ts';

/** Where a stretch of an editor's text stands in the document. An empty line has one of no length. */
export interface Piece {
  node: Node;
  offset: number;
  start: number;
  length: number;
}

export interface EditorText {
  text: string;
  pieces: Piece[];
}

const KEPT = /[^\u200b\ufeff]+/g;
const WORDS_OR_SPACE = /[ \t\r\n]+|[^ \t\r\n\u200b\ufeff]+(?: [^ \t\r\n\u200b\ufeff]+)*/g;

const plainSpaces = (text: string): string => text.replaceAll('\u00a0', ' ');

/** A placeholder, a suggestion or a handle that the editor draws among the text. */
function isDecoration(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.display === 'none' || element.ariaHidden === 'true') return true;
  return element.getAttribute('contenteditable') === 'false' && style.pointerEvents === 'none';
}

/** An editable element's text, with one line for each paragraph or line break. It may stop early after `limit`. */
export function editorText(editor: Element, limit = Number.POSITIVE_INFINITY): EditorText {
  const pieces: Piece[] = [];
  let text = '';
  /** A line that has ended gets its line break only once something follows it. */
  let hasEnded = false;
  let isOpen = false;
  let space: [Node, number] | undefined;
  const add = (node: Node, offset: number, added: string): void => {
    if (hasEnded) text += '\n';
    pieces.push({ node, offset, start: text.length, length: added.length });
    text += added;
    [hasEnded, isOpen, space] = [false, true, undefined];
  };
  const endLine = (): void => {
    [hasEnded, isOpen, space] = [hasEnded || isOpen, false, undefined];
  };
  const addText = (node: Text, { whiteSpace }: CSSStyleDeclaration): void => {
    const keepsSpace = !/^(normal|nowrap)$/.test(whiteSpace);
    if (/^[\u200b\ufeff]+$/.test(node.data)) add(node, 0, '');
    for (const { 0: run, index } of node.data.matchAll(keepsSpace ? KEPT : WORDS_OR_SPACE)) {
      if (!keepsSpace && /^[ \t\r\n]/.test(run)) space ??= isOpen ? [node, index] : undefined;
      else {
        if (space) add(...space, ' ');
        add(node, index, run.replace(/\n$/, ''));
        if (run.endsWith('\n')) endLine();
      }
    }
  };
  const visit = (parent: Element): void => {
    for (const [index, child] of parent.childNodes.entries()) {
      if (text.length > limit) return;
      if (child instanceof Text) addText(child, styleOf(parent));
      if (!(child instanceof Element) || isDecoration(child, styleOf(child))) continue;
      if (child.localName === 'br') add(parent, index, '');
      const breaks = child.localName === 'br' || !/^(inline|contents|ruby)/.test(styleOf(child).display);
      if (breaks) endLine();
      visit(child);
      if (breaks) endLine();
    }
  };
  visit(editor);
  return { text: plainSpaces(text), pieces };
}

/** An empty block that holds the place of lines that are not in the page. */
const hasGap = (editor: Element): boolean =>
  [...editor.querySelectorAll<HTMLElement>(':is(div, span)[style]:empty')].some(
    ({ style }) => Math.max(Number.parseFloat(style.height) || 0, Number.parseFloat(style.width) || 0) > 100,
  );

function looksLikeCode(editor: Element): boolean {
  const { fontFamily, whiteSpace } = styleOf(editor);
  return whiteSpace === 'pre' || /mono|courier/i.test(fontFamily);
}

/** Among code, what cannot be edited may stand for folded lines. */
const hasFold = (editor: Element): boolean =>
  [...editor.querySelectorAll('[contenteditable=false]')].some(
    (one) => one.textContent && !isDecoration(one, styleOf(one)),
  );

/** Whether the page may hold only some of the editor's text, so that the editor itself must be asked for all. */
export function isWindowed(editor: Element): boolean {
  if (drawnEditor(editor)) return true;
  if (looksLikeCode(editor)) return hasGap(editor) || hasFold(editor);
  return editor.getAttribute('spellcheck') === 'false' && hasGap(editor);
}

/** Whether the editor is for code, where every space counts and keys set off indenting and closing brackets. */
export const isCodeEditor = (editor: Element): boolean => looksLikeCode(editor) || isWindowed(editor);

/** The lines that are drawn in `view`, from the top down, whatever their order in the document. */
function drawnLines(sheet: Element, view: Box): { lines: string[]; isPart: boolean } {
  const rows: { box: Box; text: string }[] = [];
  const range = document.createRange();
  const walker = document.createTreeWalker(sheet, NodeFilter.SHOW_TEXT);
  let isPart = false;
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const style = node.parentElement && styleOf(node.parentElement);
    // Line numbers have a cursor of their own.
    if (style?.visibility !== 'visible' || !/text|auto/.test(style.cursor)) continue;
    // A caret may be drawn as a box that holds a space.
    if (style.position === 'absolute' && !node.parentElement?.textContent?.trim()) continue;
    range.selectNodeContents(node);
    const box = boxOf(range);
    if (!heightOf(box)) continue;
    const row = rows.findLast((one) => Math.abs(one.box.top - box.top) < heightOf(box) / 2);
    if (box.bottom <= view.top || box.top >= view.bottom) isPart = true;
    else if (row) row.text += node.nodeValue;
    else rows.push({ box, text: node.nodeValue ?? '' });
  }
  rows.sort((a, b) => a.box.top - b.box.top);
  const [first, last] = [rows[0]?.box, rows.at(-1)?.box];
  if (!first || !last) return { lines: [], isPart };
  const pitch = Number.parseFloat(styleOf(sheet).lineHeight) || heightOf(first);
  const lines = rows.flatMap(({ box, text }, index) => {
    const above = rows[index - 1]?.box;
    const blanks = above ? Math.max(0, Math.round((box.top - above.bottom) / pitch - 0.25)) : 0;
    return [...Array<string>(blanks).fill(''), plainSpaces(text).replace(/[\u200b\u200c]/g, '')];
  });
  const isScrolled = first.top < view.top || boxOf(sheet).top < view.top - pitch / 2;
  return { lines, isPart: isPart || isScrolled || last.bottom > view.bottom - pitch / 4 };
}

/** What a screen shows of an editor's text, and whether the editor may hold more than that. */
export function shownText(editor: Element, limit?: number): { text: string; isPart: boolean } {
  if (!isWindowed(editor)) {
    return { text: editContextOf(editor)?.text ?? editorText(editor, limit).text.replace(/^\s+$/, ''), isPart: false };
  }
  const drawn = drawnEditor(editor);
  const frame = closest(editor, (one) => styleOf(one).overflowY !== 'visible' && one !== document.body);
  const view = intersect(boxOf(frame ?? editor), drawn ? boxOf(editor) : { ...boxOf(editor), top: 0 });
  const { lines, isPart } = drawnLines(drawn?.sheet ?? editor, view);
  return { text: lines.join('\n'), isPart: isPart || !drawn };
}
