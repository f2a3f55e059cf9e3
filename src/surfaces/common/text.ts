/** The text of a `type` call: a final line break presses Enter, and any other is a part of the text. */
export const parseTyping = (typed: string): { text: string; enter: boolean } => ({
  text: typed.replace(/\r?\n$/, '').replace(/\r\n?/g, '\n'),
  enter: typed.endsWith('\n'),
});

/** What is left of a text when a mask's punctuation and an editor's spacing are set aside. */
export const essence = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();

/** Cuts text into runs of at most `size` characters. */
export const chunks = (text: string, size: number): string[] => text.match(new RegExp(`.{1,${size}}`, 'gsu')) ?? [];

/** How many characters one part of `read` holds. */
export const PART_LENGTH = 6000;
/** How many matches `find` quotes, and how many characters on either side of each. */
export const MATCHES_SHOWN = 5;
export const MATCH_CONTEXT = 60;
