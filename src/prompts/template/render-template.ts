import { didYouMean } from '../../util/nearest.ts';
import { evaluate, type Frame } from './evaluate.ts';
import { placed, refuse } from './fault.ts';
import { GLOBALS } from './globals.ts';
import { deeper, spend } from './limits.ts';
import { Fragment, Output, type Piece } from './output.ts';
import { str } from './print-value.ts';
import { assign, runLoop } from './run-loop.ts';
import { Scope } from './scope.ts';
import type { Expression, Statement, StatementOf, Template } from './syntax.ts';
import { asString, callable, Entity, sequenceIn, truthy, type Value } from './values.ts';

/** The only way from a template to another file. */
export interface Loader {
  find(name: string, from: Template): Template | undefined;
  /** Says why `find` found nothing. */
  explainMissing(name: string, from: Template): string;
}

const ROOT = new Scope(undefined, new Map(GLOBALS));

/** One rendering of a template and of those that it extends. */
class Rendering {
  /** What the templates set at their top level. */
  readonly top: Scope<Value>;
  private readonly loader: Loader;
  /** The template itself, then its parents. */
  private readonly chain: Template[] = [];
  private parent: Template | undefined;

  constructor(loader: Loader, outer: Scope<Value>) {
    this.loader = loader;
    this.top = new Scope(outer);
  }

  render(template: Template, output: Output): this {
    deeper(() => {
      for (let next: Template | undefined = template; next; next = this.parent) {
        this.parent = undefined;
        this.chain.push(next);
        if (next.blocks.size > 0) this.top.own.set('self', this.blocksAsFunctions());
        this.run(next.body, this.frame(next, this.top), output);
      }
    });
    return this;
  }

  private frame(template: Template, scope: Scope<Value>): Frame {
    const capture: Frame['capture'] = (body, inner) =>
      new Fragment(this.run(body, this.frame(template, inner), new Output()).pieces);
    return { template, scope, capture };
  }

  private run(body: Statement[], frame: Frame, output: Output): Output {
    let into = output;
    // A run is over before V8 has optimised this, and until then an iterator is slow.
    for (let index = 0, node = body[0]; node; node = body[++index]) {
      const before = this.parent;
      try {
        spend();
        this.execute(node, frame, into);
      } catch (error) {
        throw placed(error, frame.template, node.at);
      }
      // After `extends`, a template still sets variables, but only its parent prints.
      if (this.parent !== before) into = new Output();
    }
    return output;
  }

  private execute(node: Statement, frame: Frame, output: Output): unknown {
    const { template, scope } = frame;
    switch (node.kind) {
      case 'text':
        return output.write({ text: node.text, file: template.file });
      case 'print': {
        if (this.parent && scope === this.top) return;
        const value = evaluate(node.value, frame);
        if (!(value instanceof Fragment)) return output.write({ text: str(value), file: template.file });
        return output.writeAll(value.pieces);
      }
      case 'if':
        return this.run(truthy(evaluate(node.test, frame)) ? node.body : node.otherwise, frame, output);
      case 'for':
        return runLoop(node, frame, output, (body, inner, into) =>
          this.run(body, { template, scope: inner, capture: frame.capture }, into),
        );
      case 'set':
        return assign(scope, node.target, evaluate(node.value, frame));
      case 'with': {
        const inner = new Scope(scope);
        for (const [target, value] of node.bindings) assign(inner, target, evaluate(value, frame));
        return this.run(node.body, { ...frame, scope: inner }, output);
      }
      case 'block':
        return this.parent ?? this.block(node.name, 0, node.scoped ? scope : this.top, output);
      case 'extends':
        return this.extend(this.load(node.file, frame, false));
      case 'include': {
        const included = this.load(node.file, frame, node.optional);
        return included && new Rendering(this.loader, node.context ? scope : ROOT).render(included, output);
      }
      case 'import':
        return this.import(node, frame);
    }
  }

  private extend(parent: Template | undefined): void {
    if (this.parent) refuse('A file can extend only one other.');
    if (this.chain.some(({ file }) => file === parent?.file))
      refuse(`This makes a cycle: ${parent?.file} extends itself.`);
    this.parent = parent;
  }

  private block(name: string, level: number, outer: Scope<Value>, output: Output): Output {
    const template = this.chain.filter(({ blocks }) => blocks.has(name))[level];
    const block = template?.blocks.get(name);
    if (!template || !block) return refuse(`The block "${name}" has no parent for super() to print.`);
    if (block.required && level === 0) refuse(`The block "${name}" is required, but no file fills it.`);
    const scope = new Scope(outer);
    scope.own.set('super', this.blockAsFunction(name, level + 1, outer));
    return deeper(() => this.run(block.body, this.frame(template, scope), output));
  }

  private blockAsFunction(name: string, level: number, outer: Scope<Value>): Entity {
    return callable(() => new Fragment(this.block(name, level, outer, new Output()).pieces));
  }

  private blocksAsFunctions(): Entity {
    const keys = () => this.chain.flatMap(({ blocks }) => [...blocks.keys()]);
    const get = (name: string) => (keys().includes(name) ? this.blockAsFunction(name, 0, this.top) : undefined);
    return new Entity('template', { get, keys });
  }

  private import(node: StatementOf<'import'>, frame: Frame): void {
    const module = new Rendering(this.loader, node.context ? frame.scope : ROOT);
    const template = this.load(node.file, frame, false);
    if (template) module.render(template, new Output());
    const exported = module.top.own;
    if (typeof node.names === 'string') frame.scope.own.set(node.names, new Entity('module', exported));
    else {
      for (const [name, alias] of node.names) {
        if (!exported.has(name)) refuse(`${template?.file} defines no "${name}".${didYouMean(name, exported.keys())}`);
        frame.scope.own.set(alias, exported.get(name) ?? null);
      }
    }
  }

  /** `file` gives a name, or a list of names of which the first that exists counts. */
  private load(file: Expression, frame: Frame, optional: boolean): Template | undefined {
    spend(10);
    const value = evaluate(file, frame);
    const names = (sequenceIn(value) ?? [value]).map(asString);
    for (const name of names) {
      const found = this.loader.find(name, frame.template);
      if (found) return found;
    }
    return optional ? undefined : refuse(this.loader.explainMissing(names[0] ?? '', frame.template));
  }
}

export function renderTemplate(template: Template, variables: Map<string, Value>, loader: Loader): Piece[] {
  const output = new Output();
  new Rendering(loader, new Scope(ROOT, variables)).render(template, output);
  return output.pieces;
}
