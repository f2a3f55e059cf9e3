import { equal } from './compare.ts';
import { evaluate, type Frame } from './evaluate.ts';
import { refuse } from './fault.ts';
import { deeper, spend } from './limits.ts';
import { Fragment, Output } from './output.ts';
import { Scope } from './scope.ts';
import type { Statement, StatementOf, Target } from './syntax.ts';
import { type Callable, callable, Entity, itemsOf, truthy, Undefined, type Value } from './values.ts';

export const LOOP_MEMBERS =
  'index index0 revindex revindex0 first last length depth depth0 previtem nextitem cycle changed'.split(' ');

export function assign(scope: Scope<Value>, target: Target, value: Value): void {
  if (typeof target === 'string') scope.own.set(target, value);
  else if (Array.isArray(target)) {
    const items = itemsOf(value);
    if (items.length !== target.length) refuse(`Cannot unpack ${items.length} values into ${target.length} names.`);
    for (const [index, part] of target.entries()) assign(scope, part, items[index] ?? null);
  } else {
    const holder = scope.get(target.namespace);
    if (holder instanceof Entity && holder.kind === 'namespace') holder.members.set(target.attribute, value);
    else refuse(`"${target.namespace}" is not a namespace(), so its attributes cannot be set.`);
  }
}

/** The variable `loop`, and a function that moves it to an item. */
function createLoop(items: Value[], depth: number, recurse: Callable | undefined): [Entity, (index: number) => void] {
  const { length } = items;
  let current = 0;
  let seen: Value = null;
  const cycle: Callable = (choices) => choices[current % choices.length] ?? null;
  const changed: Callable = (values) => {
    const same = equal(seen, values);
    seen = values;
    return !same;
  };
  const itemAt = (index: number): Value =>
    index in items ? (items[index] ?? null) : new Undefined('member', () => 'The loop has no such item.');
  const members = new Map<string, Value>();
  members
    .set('length', length)
    .set('depth', depth + 1)
    .set('depth0', depth);
  members.set('cycle', callable(cycle)).set('changed', callable(changed));
  const moveTo = (index: number): void => {
    current = index;
    members.set('index0', index).set('index', index + 1);
    members.set('revindex', length - index).set('revindex0', length - index - 1);
    members.set('first', index === 0).set('last', index === length - 1);
    members.set('previtem', itemAt(index - 1)).set('nextitem', itemAt(index + 1));
  };
  return [new Entity('loop', members, recurse), moveTo];
}

export function runLoop(
  node: StatementOf<'for'>,
  frame: Frame,
  output: Output,
  run: (body: Statement[], scope: Scope<Value>, output: Output) => void,
): void {
  const scopeFor = (item: Value): Scope<Value> => {
    spend(4);
    const scope = new Scope(frame.scope);
    assign(scope, node.target, item);
    return scope;
  };
  const passes = (item: Value) => !node.test || truthy(evaluate(node.test, { ...frame, scope: scopeFor(item) }));
  const visit = (subject: Value, depth: number, into: Output): Output => {
    const items = itemsOf(subject).filter(passes);
    if (items.length === 0) {
      run(node.otherwise, new Scope(frame.scope), into);
      return into;
    }
    const recurse: Callable = ([inner = null]) =>
      new Fragment(deeper(() => visit(inner, depth + 1, new Output())).pieces);
    const [loop, moveTo] = createLoop(items, depth, node.recursive ? recurse : undefined);
    for (const [index, item] of items.entries()) {
      const scope = scopeFor(item);
      moveTo(index);
      scope.own.set('loop', loop);
      run(node.body, scope, into);
    }
    return into;
  };
  visit(evaluate(node.items, frame), 0, output);
}
