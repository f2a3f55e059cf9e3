const ADDRESS = /^(?:[a-z]+:\/\/)?(?:[^/@]*@)?(?:www\.|\*\.)?([^/?#]*)([^?#]*)/i;

/** What a card's `match` says for an address as a browser shows it, or for the name of an app or a program. */
export function cardPattern(place: string): string {
  const [, host = '', path = ''] = ADDRESS.exec(place.trim()) ?? [];
  return host + path.replace(/\/+$/, '');
}

/** A word such as `shop` is only a name. One with a dot or a port says where the card applies. */
export const patternInName = (name: string): string | undefined =>
  /^(localhost\b|[^/]*[.:])/.test(name) ? cardPattern(name.replace(/\.md$/i, '')) : undefined;

/** A card may be named by an address, which no file can be. */
export const cardFileName = (name: string): string =>
  /[:?#*%~=]|\/$/.test(name)
    ? cardPattern(name)
        .replace(/[^\p{L}\p{N}_.@ +]+/gu, '-')
        .replace(/^[-.]+|-$/g, '')
        .slice(0, 100)
    : name;
