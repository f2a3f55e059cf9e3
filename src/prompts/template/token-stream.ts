import { type Source, TemplateError } from './fault.ts';
import { type Token, tokenize } from './tokenize.ts';

const MAX_NESTING = 200;

export class TokenStream {
  private readonly source: Source;
  private readonly tokens: Token[];
  private index = 0;
  private nesting = 0;

  constructor(source: Source, start: number) {
    this.source = source;
    this.tokens = tokenize(source, start);
  }

  peek(ahead = 0): Token {
    return this.tokens[this.index + ahead] ?? { kind: 'end', text: '', at: this.source.text.length };
  }

  next(): Token {
    this.index++;
    return this.peek(-1);
  }

  /** Whether a token is this mark or keyword. */
  sees(text: string, ahead = 0): boolean {
    const token = this.peek(ahead);
    return token.text === text && token.kind !== 'text';
  }

  take(...texts: string[]): Token | undefined {
    return texts.some((text) => this.sees(text)) ? this.next() : undefined;
  }

  expect(text: string): Token {
    return this.take(text) ?? this.expected(`"${text}"`);
  }

  name(): string {
    return this.peek().kind === 'name' ? this.next().text : this.expected('a name');
  }

  /** Items between commas, up to and with `closer`. */
  items<Item>(closer: string, read: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.take(closer)) {
      items.push(read());
      if (!this.take(',') && !this.sees(closer)) this.expected(`"," or "${closer}"`);
    }
    return items;
  }

  nested<Result>(read: () => Result): Result {
    if (++this.nesting > MAX_NESTING) this.fail(`This is nested over the limit of ${MAX_NESTING} deep.`);
    const result = read();
    this.nesting--;
    return result;
  }

  expected(what: string): never {
    const { kind, text } = this.peek();
    return this.fail(`Expected ${what}, but found ${kind === 'string' ? 'a string' : `"${text}"`}.`);
  }

  fail(text: string, at = this.peek().at): never {
    throw new TemplateError(this.source, at, text);
  }
}
