import { didYouMean } from '../../util/nearest.ts';
import type { Source } from './fault.ts';
import { parseExpression, parseFilter, parseFilters, parseOr, parseTuple } from './parse-expression.ts';
import type { Assignee, Expression, MacroDefinition, Statement, Template } from './syntax.ts';
import { TokenStream } from './token-stream.ts';
import type { Token } from './tokenize.ts';
import { mentions } from './walk.ts';

/** A tag's name, and the offset of its `{%`. */
type Tag = Pick<Token, 'text' | 'at'>;

class TemplateParser {
  readonly blocks: Template['blocks'] = new Map();
  private readonly tokens: TokenStream;
  /** Each reads up to its statement's last `%}`. */
  private readonly readers = new Map<string, (tag: Tag) => Statement>([
    ['if', (tag) => this.condition(tag)],
    ['for', (tag) => this.loop(tag)],
    ['set', (tag) => this.assignment(tag)],
    ['with', (tag) => this.scope(tag)],
    ['block', (tag) => this.block(tag)],
    ['extends', ({ at }) => ({ kind: 'extends', at, file: parseExpression(this.tokens) })],
    ['include', (tag) => this.include(tag)],
    ['import', (tag) => this.importModule(tag)],
    ['from', (tag) => this.importNames(tag)],
    ['macro', (tag) => this.macro(tag)],
    ['call', (tag) => this.callBlock(tag)],
    ['filter', (tag) => ({ kind: 'print', at: tag.at, value: this.capture(tag, true) })],
  ]);

  constructor(source: Source, start: number) {
    this.tokens = new TokenStream(source, start);
  }

  /** Stops before the name of one of `closers`, the last of which ends `open`. */
  statements(open?: Tag, closers: string[] = []): Statement[] {
    const { tokens } = this;
    const body: Statement[] = [];
    for (;;) {
      const { kind, text, at } = tokens.next();
      if (kind === 'end') {
        return open ? tokens.fail(`This "${open.text}" is never closed with {% ${closers.at(-1)} %}.`, open.at) : body;
      }
      if (kind === 'text') body.push({ kind, at, text });
      else if (text === '{{') {
        body.push({ kind: 'print', at, value: parseTuple(tokens) });
        tokens.expect('}}');
      } else if (closers.some((closer) => tokens.sees(closer))) return body;
      else body.push(this.statement(at, closers));
    }
  }

  private statement(at: number, closers: string[]): Statement {
    const { tokens } = this;
    const nameAt = tokens.peek().at;
    const text = tokens.name();
    const read = this.readers.get(text);
    if (!read) {
      const stray = /^(end|else$|elif$)/.test(text);
      const wanted = closers.length > 0 ? `Expected {% ${closers.at(-1)} %} first.` : 'No tag is open here.';
      const hint = didYouMean(text, [...this.readers.keys(), ...closers]);
      return tokens.fail(stray ? `Unexpected "${text}". ${wanted}` : `Unknown tag "${text}".${hint}`, nameAt);
    }
    const statement = tokens.nested(() => read({ text, at }));
    tokens.expect('%}');
    return statement;
  }

  /** Ends the tag at hand, and reads on to the name of a tag in `middles` or of the closing one. */
  private body(tag: Tag, ...middles: string[]): [body: Statement[], closer: string] {
    this.tokens.take(':');
    this.tokens.expect('%}');
    return [this.statements(tag, [...middles, `end${tag.text}`]), this.tokens.name()];
  }

  private condition(tag: Tag): Statement {
    const test = parseTuple(this.tokens, parseOr);
    const [body, closer] = this.body(tag, 'elif', 'else');
    let otherwise: Statement[] = [];
    if (closer === 'elif') otherwise = [this.tokens.nested(() => this.condition(tag))];
    if (closer === 'else') [otherwise] = this.body(tag);
    return { kind: 'if', at: tag.at, test, body, otherwise };
  }

  private loop(tag: Tag): Statement {
    const { tokens } = this;
    const target = this.target();
    tokens.expect('in');
    const items = parseTuple(tokens, parseOr);
    const test = tokens.take('if') && parseExpression(tokens);
    const recursive = Boolean(tokens.take('recursive'));
    const [body, closer] = this.body(tag, 'else');
    const otherwise = closer === 'else' ? this.body(tag)[0] : [];
    return { kind: 'for', at: tag.at, target, items, test, recursive, body, otherwise };
  }

  private target(): Assignee {
    const { tokens } = this;
    const one = (): Assignee => {
      if (!tokens.take('(')) return tokens.name();
      const inner = tokens.nested(() => this.target());
      tokens.expect(')');
      return inner;
    };
    const first = one();
    if (typeof first === 'string' && tokens.take('.')) return { namespace: first, attribute: tokens.name() };
    const rest: Assignee[] = [];
    while (tokens.take(',')) rest.push(one());
    return rest.length > 0 ? [first, ...rest] : first;
  }

  private assignment(tag: Tag): Statement {
    const target = this.target();
    const value = this.tokens.take('=') ? parseTuple(this.tokens) : this.capture(tag, false);
    return { kind: 'set', at: tag.at, target, value };
  }

  /** The tag's body as a value, passed through the filters that the tag names. */
  private capture(tag: Tag, startsWithFilter: boolean): Expression {
    const captured: Expression = { kind: 'capture', at: tag.at, body: [] };
    const value = parseFilters(this.tokens, startsWithFilter ? parseFilter(this.tokens, captured) : captured);
    [captured.body] = this.body(tag);
    return value;
  }

  private scope(tag: Tag): Statement {
    const bindings: [Assignee, Expression][] = [];
    while (!this.tokens.sees('%}')) {
      if (bindings.length > 0) this.tokens.expect(',');
      const target = this.target();
      this.tokens.expect('=');
      bindings.push([target, parseExpression(this.tokens)]);
    }
    return { kind: 'with', at: tag.at, bindings, body: this.body(tag)[0] };
  }

  private block(tag: Tag): Statement {
    const { tokens } = this;
    const name = tokens.name();
    const scoped = Boolean(tokens.take('scoped'));
    const required = Boolean(tokens.take('required'));
    if (this.blocks.has(name)) tokens.fail(`The block "${name}" is defined twice.`, tag.at);
    const block: Statement = { kind: 'block', at: tag.at, name, scoped, required, body: [], end: 0 };
    this.blocks.set(name, block);
    [block.body] = this.body(tag);
    tokens.take(name);
    block.end = tokens.peek().at;
    return block;
  }

  private include({ at }: Tag): Statement {
    const file = parseExpression(this.tokens);
    const optional = Boolean(this.tokens.take('ignore') && this.tokens.expect('missing'));
    return { kind: 'include', at, file, optional, context: this.context() ?? true };
  }

  private importModule({ at }: Tag): Statement {
    const file = parseExpression(this.tokens);
    this.tokens.expect('as');
    return { kind: 'import', at, file, names: this.tokens.name(), context: this.context() ?? false };
  }

  private importNames({ at }: Tag): Statement {
    const { tokens } = this;
    const file = parseExpression(tokens);
    const names: [string, string][] = [];
    tokens.expect('import');
    do {
      const name = tokens.name();
      names.push([name, tokens.take('as') ? tokens.name() : name]);
    } while (tokens.take(','));
    return { kind: 'import', at, file, names, context: this.context() ?? false };
  }

  private context(): boolean | undefined {
    const word = this.tokens.take('with', 'without');
    if (word) this.tokens.expect('context');
    return word && word.text === 'with';
  }

  private parameters(): MacroDefinition['parameters'] {
    const { tokens } = this;
    tokens.expect('(');
    return tokens.items(')', () => ({ name: tokens.name(), fallback: tokens.take('=') && parseExpression(tokens) }));
  }

  private definition(tag: Tag, name: string, parameters: MacroDefinition['parameters']): Expression {
    const [body] = this.body(tag);
    const [varargs, kwargs] = [mentions(body, 'varargs'), mentions(body, 'kwargs')];
    return { kind: 'macro', at: tag.at, name, parameters, body, varargs, kwargs };
  }

  private macro(tag: Tag): Statement {
    const name = this.tokens.name();
    return { kind: 'set', at: tag.at, target: name, value: this.definition(tag, name, this.parameters()) };
  }

  private callBlock(tag: Tag): Statement {
    const { at } = tag;
    const parameters = this.tokens.sees('(') ? this.parameters() : [];
    const value = parseExpression(this.tokens);
    if (value.kind !== 'call') return this.tokens.fail('Expected a call of a macro.', value.at);
    value.keywords.push(['caller', this.definition(tag, 'caller', parameters)]);
    return { kind: 'print', at, value };
  }
}

/** Parses Jinja2's syntax, from the offset `start` on. */
export function parseTemplate(source: Source, start = 0): Template {
  const parser = new TemplateParser(source, start);
  return { ...source, body: parser.statements(), blocks: parser.blocks };
}
