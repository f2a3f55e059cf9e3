/** Replaces half a surrogate pair, which a cut or a page may leave, and for which providers refuse a whole request. */
export const wellFormed = (text: string): string => text.replace(/\p{Surrogate}/gu, '\uFFFD');
