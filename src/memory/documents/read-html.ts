import { NodeHtmlMarkdown } from 'node-html-markdown';
import type { Passage } from './passage.ts';
import { readMarkdown } from './read-markdown.ts';

const UNREAD = ['nav', 'svg', 'template', 'title'];

const converter = new NodeHtmlMarkdown({
  ignore: UNREAD,
  useInlineLinks: false,
  // Nothing renders this Markdown, so a backslash would only stand in the way of a search.
  globalEscape: [/$^/g, ''],
  lineStartEscape: [/$^/g, ''],
});

export function readHtml(html: string): Passage[] {
  const title = /<title[^<>]*>([^<]*)/i.exec(html)?.[1];
  const markdown = converter.translate(html.replace(/<[!?](doctype|xml)[^<>]*>/gi, ''));
  return readMarkdown(markdown, title && converter.translate(title).trim());
}
