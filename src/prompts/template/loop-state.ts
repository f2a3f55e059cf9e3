import { table } from './builtin.ts';
import { equal } from './compare.ts';
import { callable, type Members, Undefined, type Value } from './values.ts';

const itemAt = (items: Value[], index: number): Value =>
  index in items ? (items[index] ?? null) : new Undefined('member', () => 'The loop has no such item.');

const MEMBERS = table<(loop: LoopState) => Value>({
  index: ({ index }) => index + 1,
  index0: ({ index }) => index,
  revindex: ({ items, index }) => items.length - index,
  revindex0: ({ items, index }) => items.length - index - 1,
  first: ({ index }) => index === 0,
  last: ({ items, index }) => index === items.length - 1,
  length: ({ items }) => items.length,
  depth: ({ depth }) => depth + 1,
  depth0: ({ depth }) => depth,
  previtem: ({ items, index }) => itemAt(items, index - 1),
  nextitem: ({ items, index }) => itemAt(items, index + 1),
  cycle: (loop) => callable((choices) => choices[loop.index % choices.length] ?? null),
  changed: (loop) =>
    callable((values) => {
      const same = equal(loop.seen, values);
      loop.seen = values;
      return !same;
    }),
});

export const LOOP_MEMBERS = [...MEMBERS.keys()];

/** The attributes of the variable `loop`. Most loops use none, so each is worked out when it is asked for. */
export class LoopState implements Members {
  readonly items: Value[];
  readonly depth: number;
  index = 0;
  /** What `changed()` was last given. */
  seen: Value = null;

  constructor(items: Value[], depth: number) {
    this.items = items;
    this.depth = depth;
  }

  get(name: string): Value | undefined {
    return MEMBERS.get(name)?.(this);
  }

  keys(): string[] {
    return LOOP_MEMBERS;
  }
}
