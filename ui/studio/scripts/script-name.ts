/** Any words as a name that a file can have. */
export const nameFrom = (words: string): string =>
  words
    .trim()
    .replace(/[^\p{L}\p{N}_.@-]+/gu, '-')
    .replace(/^[.@-]+|-+$/g, '')
    .slice(0, 64);

export const suggestedName = (task: string): string =>
  nameFrom((task.toLowerCase().match(/\p{L}+/gu) ?? []).slice(0, 4).join('-'));
