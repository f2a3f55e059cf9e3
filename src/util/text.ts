/** At most `max` characters, ending in an ellipsis if any were dropped. It never splits a surrogate pair. */
export const shorten = (text: string, max: number): string =>
  text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…`;

export const plural = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** For comparing texts as a person would. */
export const fold = (text: string): string => text.replace(/\s+/g, ' ').trim().toLowerCase();

/** The words of a text in lower case, each between spaces, so that `includes` finds only whole ones. */
export const spacedWords = (text: string): string => ` ${fold(text.replace(/[^\p{L}\p{N}]+/gu, ' '))} `;

/** A price, a count or a mark: it says little about what it stands beside, and soon changes. A long number is an id. */
export const isFigure = (text: string): boolean => !/\p{L}/u.test(text) && !/^\W?\d{3,}(-\d+)*$/.test(text.trim());

/** `RegExp.escape`, which Node 20 lacks. Not for the inside of a character class. */
export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

/** Takes off the code fence that is often copied with a file from a chat or a manual. Lines keep their numbers. */
export const withoutFence = (text: string): string => text.replace(/^(\s*)```\w*(\n[\s\S]*\n)```\s*$/, '$1$2');
