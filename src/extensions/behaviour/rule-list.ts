/** A top-level list item, with its indented lines. */
export const ITEM = /^(?:[-*+]|\d+[.)])[ \t]+(.*(?:\n[ \t]+\S.*)*)\n?/gm;

/** Without characters that cannot be seen, so that the diff a user agrees to is all that a model will read. */
export const oneLine = (text: string): string =>
  text
    .replace(/(?![\s\u200c\u200d])[\p{Cc}\p{Cf}]/gu, '')
    .trim()
    .replace(/\s+/g, ' ');

export const rulesIn = (markdown: string): string[] =>
  [...markdown.matchAll(ITEM)].map(([, text = '']) => oneLine(text));

/** All but those items stays byte for byte. */
export const withoutRules = (markdown: string, rules: readonly string[]): string =>
  markdown.replace(ITEM, (item, text) => (rules.includes(oneLine(text)) ? '' : item));
