import { Parser } from 'htmlparser2';
import type { Passage } from './passage.ts';
import { readMarkdown } from './read-markdown.ts';

const UNREAD = /^(script|style|noscript|template|svg|nav|title)$/;
const PARAGRAPH = /^(p|h[1-6]|pre|table|[uod]l|blockquote|section|article|figure|hr)$/;
const LINE = /^(br|div|li|d[td]|tr|(fig)?caption|summary|option|legend|address|aside|header|footer|main|form)$/;
const FENCE = '\n```\n';

const CELL = /^t[dh]$/;

function breakAround(tag: string, inCell: boolean): string {
  if (tag === 'p' && inCell) return ' ';
  if (PARAGRAPH.test(tag)) return '\n\n';
  return LINE.test(tag) ? '\n' : /^(t[dh]|button|label)$/.test(tag) ? ' ' : '';
}

/** The page's text, with its headings and code marked as in Markdown, and a table's row on one line. */
export function readHtml(html: string): Passage[] {
  const pieces: string[] = [];
  const inside = { unread: 0, pre: 0, heading: 0, cell: 0, title: false };
  let title = '';
  let cells = 0;
  /** The widest break, and then the mark, that are owed before the next text. */
  let [gap, mark] = ['', ''];
  const separate = (wanted: string) => {
    const given = inside.heading > 0 && wanted ? ' ' : wanted;
    if (given.length > gap.length || (given === '\n' && gap === ' ')) gap = given;
  };
  const write = (text: string) => {
    if (inside.unread > 0) return;
    const words = inside.pre > 0 ? text : text.replace(/\s+/g, ' ').trim();
    if (inside.pre === 0 && /^\s/.test(text)) separate(' ');
    if (!words) return;
    pieces.push(gap, mark, words);
    [gap, mark] = [inside.pre === 0 && /\s$/.test(text) ? ' ' : '', ''];
  };
  new Parser({
    onopentag(tag, { alt }) {
      inside.title = tag === 'title' && inside.unread === 0 && !title;
      if (UNREAD.test(tag)) inside.unread++;
      if (inside.unread > 0) return;
      separate(breakAround(tag, inside.cell > 0));
      if (/^h[1-6]$/.test(tag) && inside.heading++ === 0) mark = `${'#'.repeat(Number(tag[1]))} `;
      if (tag === 'pre' && inside.pre++ === 0) mark = FENCE.trimStart();
      if (tag === 'tr') cells = 0;
      if (CELL.test(tag)) inside.cell++;
      if (CELL.test(tag) && cells++ > 0) write(' | ');
      if (tag === 'img' && alt) write(` ${alt} `);
    },
    ontext(text) {
      if (inside.title) title += text;
      else write(text);
    },
    onclosetag(tag) {
      inside.title = false;
      if (UNREAD.test(tag)) inside.unread--;
      if (inside.unread > 0) return;
      if (CELL.test(tag)) inside.cell--;
      if (/^h[1-6]$/.test(tag) && --inside.heading === 0) mark = '';
      if (tag === 'pre' && --inside.pre === 0) {
        if (!mark) pieces.push(FENCE.trimEnd());
        mark = '';
      }
      separate(breakAround(tag, inside.cell > 0));
    },
  }).end(html);
  return readMarkdown(pieces.join(''), title.replace(/\s+/g, ' ').trim());
}
