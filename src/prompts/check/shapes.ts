import { LOOP_MEMBERS } from '../template/loop-state.ts';
import { DICT_METHODS, LIST_METHODS } from '../template/members.ts';
import { STRING_METHODS } from '../template/string-methods.ts';
import type { Expression } from '../template/syntax.ts';
import { walk } from '../template/walk.ts';
import type { Fields, VariableType } from '../variable-types.ts';

export const ANY: VariableType = { kind: 'any' };

export const anyFields = (names: Iterable<string>): Fields => new Map([...names].map((name) => [name, ANY]));

export const LOOP: VariableType = { kind: 'object', fields: anyFields(LOOP_MEMBERS) };

const KEEPS_ITEMS = new Set('select reject selectattr rejectattr sort reverse unique list'.split(' '));
const PICKS_ITEM = new Set('first last min max'.split(' '));

export const itemType = (type: VariableType): VariableType => (type.kind === 'list' ? type.item : ANY);

export function filteredType(filter: string, subject: VariableType): VariableType {
  if (PICKS_ITEM.has(filter)) return itemType(subject);
  return KEEPS_ITEMS.has(filter) && subject.kind === 'list' ? subject : ANY;
}

/** Undefined where any attribute may exist. */
export function attributesOf(type: VariableType): Fields | undefined {
  if (type.kind === 'any') return undefined;
  if (type.kind === 'object') return new Map([...type.fields, ...anyFields(DICT_METHODS.keys())]);
  if (type.kind === 'list') return anyFields(LIST_METHODS.keys());
  return anyFields(type.kind === 'string' || type.kind === 'message' ? STRING_METHODS.keys() : []);
}

/** Such as `tab.title`, for a chain of attributes that starts at a variable. */
export function pathOf(node: Expression | undefined): string | undefined {
  if (node?.kind === 'name') return node.name;
  if (node?.kind === 'attribute') return `${pathOf(node.target) ?? '…'}.${node.name}`;
  return node?.kind === 'item' && node.key.kind === 'literal'
    ? `${pathOf(node.target) ?? '…'}.${node.key.value}`
    : undefined;
}

/** The path that a `default` or an `is defined` allows to be missing. */
export function excusedBy(node: Expression): string | undefined {
  const names = node.kind === 'test' ? ['defined', 'undefined'] : ['default', 'd'];
  return (node.kind === 'test' || node.kind === 'filter') && names.includes(node.name)
    ? pathOf(node.args[0])
    : undefined;
}

export const excusedWithin = (test: Expression): (string | undefined)[] =>
  [...walk([test])].map((node) => (node.kind === 'test' || node.kind === 'filter' ? excusedBy(node) : undefined));
