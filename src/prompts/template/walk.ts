import type { Expression, Statement } from './syntax.ts';

export type Node = Expression | Statement;

function partsOf(node: Node): (Node | undefined)[] {
  switch (node.kind) {
    case 'literal':
    case 'name':
    case 'text':
      return [];
    case 'list':
    case 'tuple':
      return node.items;
    case 'dict':
      return node.pairs.flat();
    case 'attribute':
      return [node.target];
    case 'item':
      return [node.target, node.key];
    case 'slice':
      return [node.target, ...node.bounds];
    case 'call':
    case 'filter':
    case 'test':
      return [node.kind === 'call' ? node.target : undefined, ...node.args, ...node.keywords.map(([, value]) => value)];
    case 'unary':
      return [node.operand];
    case 'binary':
      return [node.left, node.right];
    case 'compare':
      return [node.first, ...node.rest.map(([, operand]) => operand)];
    case 'condition':
      return [node.test, node.yes, node.no];
    case 'capture':
    case 'block':
      return node.body;
    case 'macro':
      return [...node.parameters.map(({ fallback }) => fallback), ...node.body];
    case 'print':
    case 'set':
      return [node.value];
    case 'if':
      return [node.test, ...node.body, ...node.otherwise];
    case 'for':
      return [node.items, node.test, ...node.body, ...node.otherwise];
    case 'with':
      return [...node.bindings.map(([, value]) => value), ...node.body];
    case 'extends':
    case 'include':
    case 'import':
      return [node.file];
  }
}

export const childrenOf = (node: Node): Node[] => partsOf(node).filter((part) => part !== undefined);

/** Every node in and under `nodes`. */
export function* walk(nodes: readonly Node[]): Generator<Node> {
  const waiting = nodes.toReversed();
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    yield node;
    for (const child of childrenOf(node).toReversed()) waiting.push(child);
  }
}

export const mentions = (nodes: readonly Node[], name: string): boolean =>
  [...walk(nodes)].some((node) => node.kind === 'name' && node.name === name);
