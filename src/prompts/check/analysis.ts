import { unknown } from '../template/builtin.ts';
import { type Fault, faultAt, MAX_FAULTS, placed } from '../template/fault.ts';
import { GLOBALS } from '../template/globals.ts';
import { deeper, spend } from '../template/limits.ts';
import type { Loader } from '../template/render-template.ts';
import { Scope } from '../template/scope.ts';
import type { Assignee, Expression, Statement, StatementOf, Template } from '../template/syntax.ts';
import { walk } from '../template/walk.ts';
import type { Fields, VariableType } from '../variable-types.ts';
import { guardedBy, infer, type Site } from './infer.ts';
import { namesIn } from './references.ts';
import { ANY, anyFields, itemType, LOOP } from './shapes.ts';

const ROOT = new Scope<VariableType>(undefined, new Map(anyFields([...GLOBALS.keys(), 'self'])));

/** A template and those that it extends, with what they set at their top level. */
interface Family {
  chain: Template[];
  top: Scope<VariableType>;
  /** The files that led here, for finding cycles. */
  trail: Template[];
}

type Environment = Pick<Site, 'scope' | 'open' | 'excused' | 'prints'>;

function declare(scope: Scope<VariableType>, target: Assignee, type: VariableType): void {
  if (Array.isArray(target)) for (const part of target) declare(scope, part, ANY);
  // A second assignment may lie on another branch, so either type may hold.
  else if (typeof target === 'string') scope.own.set(target, scope.get(target) ? ANY : type);
}

/** Walks every branch of one prompt, through its includes and parents, without rendering it. */
export class Analysis {
  readonly faults: Fault[] = [];
  readonly visited = new Set<Template>();
  /** The variables' types, and the pieces of text, that may end up in the rendering. */
  readonly reached = new Set<VariableType | string>();
  /** False if a file could not be followed, so that more may be reached than is known. */
  complete = true;
  private readonly loader: Loader;
  private readonly postponed: (() => void)[] = [];

  /** With no `variables`, any name is taken to exist. */
  constructor(template: Template, variables: Fields | undefined, loader: Loader) {
    this.loader = loader;
    const scope = new Scope(ROOT, new Map(variables));
    try {
      deeper(() => {
        this.enter(template, { scope, open: !variables, excused: [], prints: true }, []);
        for (const work of this.postponed) work();
      });
    } catch (error) {
      throw placed(error, template, 0);
    }
  }

  private enter(template: Template, outer: Environment, trail: Template[]): Scope<VariableType> {
    const family: Family = { chain: [template], top: new Scope(outer.scope), trail };
    deeper(() => {
      // Visiting an `extends` lengthens the chain.
      for (const member of family.chain) {
        this.visited.add(member);
        const site = this.site(member, family, { ...outer, scope: family.top });
        site.visit(member.body, site);
      }
    });
    return family.top;
  }

  private site(template: Template, family: Family, { scope, open, excused, prints }: Environment): Site {
    return {
      scope,
      open,
      excused,
      prints,
      report: (at, text) => this.faults.length < MAX_FAULTS && this.faults.push(faultAt(template, at, text)),
      reach: (part) => this.reached.add(part),
      later: (work) => this.postponed.push(work),
      visit: (body, site) => {
        for (const node of body) this.visit(node, site, template, family);
      },
    };
  }

  private visit(node: Statement, site: Site, template: Template, family: Family): void {
    spend();
    const inner = { ...site, scope: new Scope(site.scope) };
    const onlyParentPrints = family.chain.at(-1) !== template && site.scope === family.top;
    switch (node.kind) {
      case 'text':
      case 'print':
        if (node.kind === 'print') infer(node.value, site);
        else if (site.prints) site.reach(node.text);
        if (onlyParentPrints && (node.kind === 'print' || node.text.trim())) {
          const at = node.at + (node.kind === 'text' ? node.text.search(/\S/) : 0);
          site.report(at, 'This is never printed: after "extends", text counts only inside a block.');
        }
        break;
      case 'if': {
        const guarded = guardedBy(node.test, site);
        const constant = node.test.kind === 'literal' ? Boolean(node.test.value) : undefined;
        infer(node.test, { ...guarded, prints: false });
        site.visit(node.body, { ...guarded, prints: site.prints && constant !== false });
        site.visit(node.otherwise, { ...guarded, prints: site.prints && constant !== true });
        break;
      }
      case 'for': {
        const item = itemType(infer(node.items, site));
        if (typeof node.target === 'string') inner.scope.own.set(node.target, item);
        else declare(inner.scope, node.target, ANY);
        const guarded = node.test ? guardedBy(node.test, inner) : inner;
        if (node.test) infer(node.test, { ...guarded, prints: false });
        inner.scope.own.set('loop', LOOP);
        site.visit(node.body, guarded);
        site.visit(node.otherwise, { ...site, scope: new Scope(site.scope) });
        break;
      }
      case 'set':
        declare(site.scope, node.target, infer(node.value, site));
        break;
      case 'with':
        for (const [target, value] of node.bindings) declare(inner.scope, target, infer(value, site));
        site.visit(node.body, inner);
        break;
      case 'block':
        if (!onlyParentPrints)
          this.block(node.name, 0, { ...site, scope: node.scoped ? site.scope : family.top }, family);
        break;
      case 'extends': {
        const [parent] = this.load(node.file, false, site, template, family);
        if (parent && !onlyParentPrints) family.chain.push(parent);
        break;
      }
      case 'include':
      case 'import':
        this.bringIn(node, site, template, family);
    }
  }

  private block(name: string, level: number, outer: Environment, family: Family): void {
    const owners = family.chain.filter(({ blocks }) => blocks.has(name));
    const template = owners[level];
    const block = template?.blocks.get(name);
    if (!template || !block) return;
    const site = this.site(template, family, { ...outer, scope: new Scope(outer.scope) });
    site.scope.own.set('super', ANY);
    site.visitSuper = () => {
      if (owners[level + 1]) this.block(name, level + 1, outer, family);
      else site.report(block.at, `The block "${name}" has no parent for super() to print.`);
    };
    deeper(() => site.visit(block.body, site));
  }

  private bringIn(node: StatementOf<'include' | 'import'>, site: Site, from: Template, family: Family): void {
    const outer = node.context ? site : { ...site, scope: ROOT, open: false };
    const trail = [...family.trail, ...family.chain];
    const found = this.load(node.file, node.kind === 'include' && node.optional, site, from, family);
    const [exported] = found.map((template) => this.enter(template, outer, trail).own);
    if (node.kind === 'include') return;
    if (typeof node.names === 'string') {
      site.scope.own.set(node.names, exported ? { kind: 'object', fields: exported } : ANY);
      return;
    }
    for (const [name, alias] of node.names) {
      if (exported && !exported.has(name)) site.report(node.at, unknown('import', name, exported.keys()));
      site.scope.own.set(alias, ANY);
    }
  }

  private load(file: Expression, optional: boolean, site: Site, from: Template, family: Family): Template[] {
    spend(10);
    infer(file, { ...site, prints: false });
    const trail = [...family.trail, ...family.chain].map((template) => template.file);
    const branches = namesIn(file);
    this.complete &&= branches !== undefined;
    return (branches ?? []).flatMap((names) => {
      const found = names.map((name) => this.loader.find(name, from)).find(Boolean);
      if (found && !trail.includes(found.file)) return [found];
      this.complete &&= optional && !found;
      if (found) {
        site.report(
          file.at,
          `This makes a cycle: ${[...trail.slice(trail.indexOf(found.file)), found.file].join(' > ')}.`,
        );
      } else if (!optional) site.report(file.at, this.loader.explainMissing(names[0] ?? '', from));
      return [];
    });
  }
}

/** The templates that one extends, nearest first, as far as their names are written out. */
export function ancestorsOf(template: Template, loader: Loader): Template[] {
  const chain = [template];
  for (const member of chain) {
    const tag = [...walk(member.body)].find((node) => node.kind === 'extends');
    const parent = (tag && namesIn(tag.file))
      ?.flat()
      .map((name) => loader.find(name, member))
      .find(Boolean);
    if (parent && !chain.some(({ file }) => file === parent.file)) chain.push(parent);
  }
  return chain.slice(1);
}
