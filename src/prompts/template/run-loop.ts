import { evaluate, type Frame } from './evaluate.ts';
import { refuse } from './fault.ts';
import { deeper, spend } from './limits.ts';
import { LoopState } from './loop-state.ts';
import { Fragment, Output } from './output.ts';
import { Scope } from './scope.ts';
import type { Assignee, Statement, StatementOf } from './syntax.ts';
import { type Callable, Entity, itemsOf, truthy, type Value } from './values.ts';

export function assign(scope: Scope<Value>, target: Assignee, value: Value): void {
  if (typeof target === 'string') scope.own.set(target, value);
  else if (Array.isArray(target)) {
    const items = itemsOf(value);
    if (items.length !== target.length) refuse(`Cannot unpack ${items.length} values into ${target.length} names.`);
    for (const [index, part] of target.entries()) assign(scope, part, items[index] ?? null);
  } else {
    const holder = scope.get(target.namespace);
    const members = holder instanceof Entity && holder.kind === 'namespace' && holder.members;
    if (members instanceof Map) members.set(target.attribute, value);
    else refuse(`"${target.namespace}" is not a namespace(), so its attributes cannot be set.`);
  }
}

type RunBody = (body: Statement[], scope: Scope<Value>, output: Output) => void;

function scopeFor({ target }: StatementOf<'for'>, frame: Frame, item: Value): Scope<Value> {
  spend(4);
  const scope = new Scope(frame.scope);
  assign(scope, target, item);
  return scope;
}

export function runLoop(
  node: StatementOf<'for'>,
  frame: Frame,
  output: Output,
  run: RunBody,
  subject = evaluate(node.items, frame),
  depth = 0,
): Output {
  const { test } = node;
  const items = itemsOf(subject).filter(
    (item) => !test || truthy(evaluate(test, { ...frame, scope: scopeFor(node, frame, item) })),
  );
  if (items.length === 0) {
    if (node.otherwise.length > 0) run(node.otherwise, new Scope(frame.scope), output);
    return output;
  }
  const recurse: Callable = ([inner = null]) =>
    new Fragment(deeper(() => runLoop(node, frame, new Output(), run, inner, depth + 1)).pieces);
  const state = new LoopState(items, depth);
  const loop = new Entity('loop', state, node.recursive ? recurse : undefined);
  items.forEach((item, index) => {
    const scope = scopeFor(node, frame, item);
    state.index = index;
    scope.own.set('loop', loop);
    run(node.body, scope, output);
  });
  return output;
}
