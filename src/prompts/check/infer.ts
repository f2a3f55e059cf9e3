import { didYouMean } from '../../util/nearest.ts';
import { unknown } from '../template/builtin.ts';
import { FILTERS } from '../template/filters.ts';
import { GLOBALS, ROLE_FAULT, ROLES } from '../template/globals.ts';
import { spend } from '../template/limits.ts';
import { Scope } from '../template/scope.ts';
import type { Expression, Statement } from '../template/syntax.ts';
import { TESTS } from '../template/tests.ts';
import { childrenOf } from '../template/walk.ts';
import type { VariableType } from '../variable-types.ts';
import { ANY, attributesOf, excusedBy, excusedWithin, filteredType, itemType, pathOf } from './shapes.ts';

/** Where in a prompt an expression stands, as far as can be known without rendering. */
export interface Site {
  scope: Scope<VariableType>;
  /** The variables are not known, so none is a fault. */
  open: boolean;
  /** Paths that may be missing here. */
  excused: readonly (string | undefined)[];
  /** What is used here may end up in the text. Not so in a condition. */
  prints: boolean;
  report(at: number, text: string): void;
  /** Told of each variable or string that may end up in the text. */
  reach(part: VariableType | string): void;
  visit(body: Statement[], site: Site): void;
  /** Runs once the whole prompt has been seen, since a macro may use what is set after it. */
  later(work: () => void): void;
  visitSuper?(): void;
}

export const guardedBy = (test: Expression, site: Site): Site => ({
  ...site,
  excused: [...site.excused, ...excusedWithin(test)],
});

function attribute(node: Expression, subject: VariableType, name: string, site: Site): VariableType {
  const known = attributesOf(subject);
  if (!known || known.has(name) || site.excused.includes(pathOf(node))) return known?.get(name) ?? ANY;
  const fields =
    subject.kind === 'object' ? `It has: ${[...subject.fields.keys()].join(', ')}.` : `It is a ${subject.kind}.`;
  site.report(node.at, `Unknown attribute "${pathOf(node) ?? name}".${didYouMean(name, known.keys()) || ` ${fields}`}`);
  return ANY;
}

function variable(node: Expression & { name: string }, site: Site): VariableType {
  const type = site.scope.get(node.name);
  if (type && site.prints) site.reach(type);
  if (!type && !site.open && !site.excused.includes(node.name)) {
    const known = new Set(site.scope.names().filter((name) => !GLOBALS.has(name) && name !== 'self'));
    const hint = didYouMean(node.name, site.scope.names()) || ` This prompt has: ${[...known].join(', ') || 'none'}.`;
    site.report(node.at, `Unknown variable "${node.name}".${hint}`);
  }
  return type ?? ANY;
}

function filterOrTest(node: Extract<Expression, { kind: 'filter' | 'test' }>, site: Site): VariableType {
  const known = node.kind === 'filter' ? FILTERS : TESTS;
  if (!known.has(node.name)) site.report(node.at, unknown(node.kind, node.name, known.keys()));
  const excused = [...site.excused, excusedBy(node)];
  const [subject = ANY] = [...node.args, ...node.keywords.map(([, value]) => value)].map((argument, index) =>
    infer(argument, index === 0 ? { ...site, excused } : site),
  );
  const path = /^(select|reject)attr$/.test(node.name) ? node.args[1] : new Map(node.keywords).get('attribute');
  const tolerant = node.keywords.some(([name]) => name === 'default') || node.args.some(namesDefinedTest);
  if (path?.kind === 'literal' && typeof path.value === 'string' && !tolerant) {
    attribute(path, itemType(subject), path.value.split(/[.,]/)[0] ?? '', { ...site, excused: [] });
  }
  return filteredType(node.name, subject);
}

const namesDefinedTest = (node: Expression): boolean =>
  node.kind === 'literal' && (node.value === 'defined' || node.value === 'undefined');

/** Checks an expression on all its branches, and returns its type where the declaration tells it. */
export function infer(node: Expression, site: Site): VariableType {
  spend();
  switch (node.kind) {
    case 'literal':
      if (typeof node.value === 'string' && site.prints) site.reach(node.value);
      return ANY;
    case 'name':
      if (node.name === 'super') site.visitSuper?.();
      return variable(node, site);
    case 'attribute':
      return attribute(node, infer(node.target, site), node.name, site);
    case 'item': {
      const [subject, { key }] = [infer(node.target, site), node];
      infer(key, site);
      const named = key.kind === 'literal' && typeof key.value === 'string';
      return named ? attribute(node, subject, String(key.value), site) : itemType(subject);
    }
    case 'slice':
      for (const bound of node.bounds) if (bound) infer(bound, site);
      return infer(node.target, site);
    case 'filter':
    case 'test':
      return filterOrTest(node, site);
    case 'condition': {
      const guarded = guardedBy(node.test, site);
      infer(node.test, { ...guarded, prints: false });
      for (const branch of [node.yes, node.no]) if (branch) infer(branch, guarded);
      return ANY;
    }
    case 'binary':
      infer(node.left, site);
      infer(node.right, ['and', 'or'].includes(node.operator) ? guardedBy(node.left, site) : site);
      return ANY;
    case 'capture':
      site.visit(node.body, { ...site, scope: new Scope(site.scope) });
      return ANY;
    case 'macro': {
      const inner = { ...site, scope: new Scope(site.scope) };
      for (const name of ['caller', 'varargs', 'kwargs']) inner.scope.own.set(name, ANY);
      for (const { name } of node.parameters) inner.scope.own.set(name, ANY);
      site.later(() => {
        for (const { fallback } of node.parameters) if (fallback) infer(fallback, inner);
        site.visit(node.body, inner);
      });
      return ANY;
    }
    case 'call': {
      const [role] = pathOf(node.target) === 'turn' ? node.args : [];
      if (role?.kind === 'literal' && !ROLES.some((known) => known === role.value)) site.report(role.at, ROLE_FAULT);
    }
  }
  for (const child of childrenOf(node)) infer(child as Expression, site);
  return ANY;
}
