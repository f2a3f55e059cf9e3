import { type Source, TemplateError } from './fault.ts';

export interface Token {
  /** A `mark` is an operator, a bracket or a tag's delimiter. */
  kind: 'text' | 'mark' | 'name' | 'string' | 'integer' | 'float' | 'end';
  text: string;
  at: number;
}

const OPENING = /\{[{%#][-+]?/g;
const RAW = /\s*raw\s*(?:-%\}\s*|%\})/y;
const RAW_END = /\{%([-+]?)\s*endraw\s*(?:-%\}\s*|\+?%\})/g;
const COMMENT_END = /-#\}\s*|#\}/g;
const PRINT_END = /-\}\}\s*|\}\}/y;
const TAG_END = /-%\}\s*|\+?%\}/y;
const BLANK = /\s*/y;
const WORDS: [Token['kind'], RegExp][] = [
  ['float', /(?<!\.)\d+(?:_\d+)*(?:(?:\.\d+(?:_\d+)*)?e[-+]?\d+|\.\d+(?:_\d+)*)/iy],
  ['integer', /0b(?:_?[01])+|0o(?:_?[0-7])+|0x(?:_?[\da-f])+|[1-9](?:_?\d)*|0(?:_?0)*/iy],
  ['name', /[\p{ID_Start}_]\p{ID_Continue}*/uy],
  ['string', /'[^'\\]*(?:\\[\s\S][^'\\]*)*'|"[^"\\]*(?:\\[\s\S][^"\\]*)*"/y],
  ['mark', /\*\*|\/\/|[=!<>]=|[-+*/%~[\](){}<>=.:|,]/y],
];

function search(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

/** Reads the inside of one tag into `tokens`, and returns the offset after it. */
function readTag(source: Source, text: string, opening: RegExpExecArray, tokens: Token[]): number {
  const opener = opening[0].slice(0, 2);
  const [ending, closer] = opener === '{{' ? [PRINT_END, '}}'] : [TAG_END, '%}'];
  const unclosed = () => new TemplateError(source, opening.index, `This "${opener}" is never closed with "${closer}".`);
  const brackets: Token[] = [];
  tokens.push({ kind: 'mark', text: opener, at: opening.index });
  for (let at = opening.index + opening[0].length; ; ) {
    at += search(BLANK, text, at)?.[0].length ?? 0;
    const end = brackets.at(-1)?.text === '{' ? null : search(ending, text, at);
    if (end) {
      tokens.push({ kind: 'mark', text: closer, at });
      return at + end[0].length;
    }
    if (at >= text.length || text.startsWith('{%', at) || text.startsWith('{{', at)) throw unclosed();
    const token = readWord(text, at);
    if (!token) {
      if (!text.includes(closer, at)) throw unclosed();
      const fault = `"'`.includes(text.charAt(at)) ? 'This string is never closed.' : `Unexpected "${text[at]}".`;
      throw new TemplateError(source, at, fault);
    }
    if (token.kind === 'mark' && '([{'.includes(token.text)) brackets.push(token);
    if (token.kind === 'mark' && ')]}'.includes(token.text) && !brackets.pop()) {
      throw token.text === '}' ? unclosed() : new TemplateError(source, at, `Unexpected "${token.text}".`);
    }
    tokens.push(token);
    at += token.text.length;
  }
}

function readWord(text: string, at: number): Token | undefined {
  for (const [kind, pattern] of WORDS) {
    const found = search(pattern, text, at);
    if (found) return { kind, text: found[0], at };
  }
  return undefined;
}

/** Applies whitespace control, drops comments and, as Jinja2 does, one final line break. */
export function tokenize(source: Source, start: number): Token[] {
  const text = source.text.replace(/\n$/, '');
  const tokens: Token[] = [];
  let at = start;
  const takeText = (end: number, trim: boolean): void => {
    const piece = trim ? text.slice(at, end).trimEnd() : text.slice(at, end);
    if (piece) tokens.push({ kind: 'text', text: piece, at });
  };
  for (let opening = search(OPENING, text, at); opening; opening = search(OPENING, text, at)) {
    takeText(opening.index, opening[0].endsWith('-'));
    at = opening.index + opening[0].length;
    const raw = opening[0][1] === '%' && search(RAW, text, at);
    if (raw) {
      at += raw[0].length;
      const end = search(RAW_END, text, at);
      if (!end) throw new TemplateError(source, opening.index, 'This "raw" is never closed with {% endraw %}.');
      takeText(end.index, end[1] === '-');
      at = end.index + end[0].length;
    } else if (opening[0][1] === '#') {
      const end = search(COMMENT_END, text, at);
      if (!end) throw new TemplateError(source, opening.index, 'This comment is never closed with "#}".');
      at = end.index + end[0].length;
    } else {
      at = readTag(source, text, opening, tokens);
    }
  }
  takeText(text.length, false);
  return tokens;
}
