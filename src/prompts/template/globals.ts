import { builtin, table } from './builtin.ts';
import { refuse } from './fault.ts';
import { allowItems } from './limits.ts';
import { update } from './members.ts';
import { Fragment, type Piece } from './output.ts';
import { str } from './print-value.ts';
import { asInteger, type Callable, callable, Entity, type Value } from './values.ts';

export const ROLES = ['system', 'user', 'assistant'] as const;
export const ROLE_FAULT = 'The role must be "system", "user" or "assistant".';

function define(signature: string, run: (...args: Value[]) => Value): Entity {
  const call = builtin<null>(signature, (_, ...args) => run(...args));
  return callable((args, keywords) => call(null, args, keywords));
}

const marker = (mark: Piece['mark']): Fragment => new Fragment([{ text: '', file: '', mark }]);

function range(first: Value, second?: Value, stride: Value = 1): Value[] {
  const [start, stop] = second === undefined ? [0, asInteger(first)] : [asInteger(first), asInteger(second)];
  const step = asInteger(stride) || refuse('A range cannot have a step of 0.');
  const length = Math.ceil((stop - start) / step);
  allowItems(length);
  return Array.from({ length }, (_, index) => start + index * step);
}

const namespace: Callable = (args, keywords) =>
  new Entity('namespace', new Map([...update(new Map(), args, keywords)].map(([key, value]) => [str(key), value])));

function cycler(items: Value[]): Entity {
  const members = new Map<string, Value>();
  let position = 0;
  const moveTo = (next: number): Value => {
    const passed = members.get('current') ?? null;
    position = next % items.length;
    members.set('current', items[position] ?? null);
    return passed;
  };
  const reset = (): null => {
    moveTo(0);
    return null;
  };
  reset();
  members.set('reset', callable(reset)).set(
    'next',
    callable(() => moveTo(position + 1)),
  );
  return new Entity('cycler', members);
}

function joiner(separator: Value = ', '): Entity {
  let calls = 0;
  return callable(() => (calls++ > 0 ? separator : ''));
}

/** `offered(name)`: false for these calls. */
export const offeredWithout = (off: readonly string[]): Entity => define('name', (name) => !off.includes(str(name)));

export const GLOBALS = table<Value>({
  range: define('start stop? step?', range),
  dict: callable((args, keywords) => update(new Map(), args, keywords)),
  namespace: callable(namespace),
  cycler: callable(cycler),
  joiner: define('sep?', joiner),
  turn: define('role', (role) => marker(ROLES.find((known) => known === role) ?? refuse(ROLE_FAULT))),
  cache_point: define('', () => marker('cache')),
  offered: offeredWithout([]),
});
