import { NO_KEYWORDS, unknown } from './builtin.ts';
import { calculate, integer } from './calculate.ts';
import { compare } from './compare.ts';
import { placed, refuse } from './fault.ts';
import { builtinNamed } from './filters.ts';
import { deeper, spend } from './limits.ts';
import { attributeOf, itemOf, sliceOf } from './members.ts';
import type { Fragment } from './output.ts';
import { Scope } from './scope.ts';
import type { Arguments, Expression, MacroDefinition, Statement, Template } from './syntax.ts';
import { asKey, asNumber, Entity, float, isFloat, mismatch, Tuple, truthy, Undefined, type Value } from './values.ts';

export interface Frame {
  template: Template;
  scope: Scope<Value>;
  /** Renders statements of this template to a value. */
  capture(body: Statement[], scope: Scope<Value>): Fragment;
}

const BLANK = () => new Undefined('blank', () => 'This inline "if" is false and has no "else".');

function defineMacro({ name, parameters, body, varargs, kwargs }: MacroDefinition, frame: Frame): Entity {
  const absent = (parameter: string) => new Undefined('member', () => `"${name}" was called without "${parameter}".`);
  return new Entity('macro', new Map([['name', name]]), (args, keywords) => {
    spend(parameters.length + 4);
    const scope = new Scope(frame.scope);
    const extra = new Map<Value, Value>(keywords);
    scope.own.set('caller', keywords.get('caller') ?? absent('caller'));
    extra.delete('caller');
    for (const [index, { name: parameter, fallback }] of parameters.entries()) {
      const given = index < args.length ? args[index] : keywords.get(parameter);
      if (index >= args.length) extra.delete(parameter);
      if (given !== undefined) scope.own.set(parameter, given);
      else
        scope.own.set(parameter, fallback ? deeper(() => evaluate(fallback, { ...frame, scope })) : absent(parameter));
    }
    if (args.length > parameters.length && !varargs) refuse(`Too many arguments for "${name}".`);
    if (extra.size > 0 && !kwargs) refuse(`"${name}" takes no argument "${[...extra.keys()][0]}".`);
    scope.own.set('varargs', new Tuple(args.slice(parameters.length))).set('kwargs', extra);
    return deeper(() => frame.capture(body, scope));
  });
}

const evaluateAll = (nodes: Expression[], frame: Frame): Value[] => nodes.map((node) => evaluate(node, frame));

const keywordsOf = ({ keywords }: Arguments, frame: Frame) =>
  keywords.length > 0 ? new Map(keywords.map(([name, node]) => [name, evaluate(node, frame)])) : NO_KEYWORDS;

function compute(node: Expression, frame: Frame): Value {
  switch (node.kind) {
    case 'literal':
      return node.value;
    case 'name': {
      const value = frame.scope.get(node.name);
      if (value !== undefined) return value;
      return new Undefined('variable', () => unknown('variable', node.name, frame.scope.names()));
    }
    case 'list':
      return evaluateAll(node.items, frame);
    case 'tuple':
      return new Tuple(evaluateAll(node.items, frame));
    case 'dict':
      return new Map(node.pairs.map(([key, value]) => [asKey(evaluate(key, frame)), evaluate(value, frame)]));
    case 'attribute':
      return attributeOf(evaluate(node.target, frame), node.name);
    case 'item':
      return itemOf(evaluate(node.target, frame), evaluate(node.key, frame));
    case 'slice': {
      const bounds = node.bounds.map((bound) => (bound ? evaluate(bound, frame) : null));
      return sliceOf(evaluate(node.target, frame), bounds);
    }
    case 'call': {
      const target = evaluate(node.target, frame);
      if (!(target instanceof Entity && target.call)) return mismatch('a function or a macro', target);
      return target.call(evaluateAll(node.args, frame), keywordsOf(node, frame));
    }
    case 'filter':
    case 'test': {
      const args = evaluateAll(node.args, frame);
      return builtinNamed(node.kind, node.name)(args.shift() ?? null, args, keywordsOf(node, frame));
    }
    case 'unary': {
      const operand = evaluate(node.operand, frame);
      if (node.operator === 'not') return !truthy(operand);
      return (isFloat(operand) ? float : integer)(node.operator === '-' ? -asNumber(operand) : asNumber(operand));
    }
    case 'binary': {
      const left = evaluate(node.left, frame);
      if (node.operator === 'and') return truthy(left) ? evaluate(node.right, frame) : left;
      if (node.operator === 'or') return truthy(left) ? left : evaluate(node.right, frame);
      return calculate(node.operator, left, evaluate(node.right, frame));
    }
    case 'compare': {
      let last = evaluate(node.first, frame);
      return node.rest.every(([operator, next]) => {
        const left = last;
        last = evaluate(next, frame);
        return compare(operator, left, last);
      });
    }
    case 'condition':
      if (truthy(evaluate(node.test, frame))) return evaluate(node.yes, frame);
      return node.no ? evaluate(node.no, frame) : BLANK();
    case 'capture':
      return frame.capture(node.body, new Scope(frame.scope));
    case 'macro':
      return defineMacro(node, frame);
  }
}

export function evaluate(node: Expression, frame: Frame): Value {
  try {
    spend();
    const value = compute(node, frame);
    if (value instanceof Undefined) value.place ??= [frame.template, node.at];
    return value;
  } catch (error) {
    throw placed(error, frame.template, node.at);
  }
}
