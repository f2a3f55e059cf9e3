import { setTimeout as sleep } from 'node:timers/promises';
import { bindCall } from '../../agent/bind-call.ts';
import type { Operator } from '../../agent/operator.ts';
import type { EffectClass } from '../../core/action.ts';
import { printCall } from '../../core/call.ts';
import { ActionError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import type { Table, TableQuery } from '../../core/surface.ts';
import { digest } from '../../util/digest.ts';

export const MAX_PAGES = 2000;
export const MAX_ROWS = 200_000;
/** How long the next rows may take to appear once the page has settled, and how long if there may be none. */
const WAIT_MS = { expected: 10_000, unlikely: 1000 };
const POLL_MS = 200;

/** A control that the caller names may be anything, where the one that Errand finds only turns the page. */
export const turnEffect = ({ next }: Record<string, unknown>): EffectClass =>
  !next ? 'read' : next === true ? 'leave' : 'change';

const stopped = (why: string, vars = {}): ActionError =>
  new ActionError(message('errors/data/not-turned', { why, ...vars }));

/** With `whole`, a virtual list is read to its end however long that takes, or until it has more than `most` rows. */
export async function readRows(
  operator: Operator,
  which: TableQuery,
  { whole, most, signal }: { whole: boolean; most: number; signal: AbortSignal },
): Promise<Table | undefined> {
  let table = await operator.table(which, signal);
  while (whole && table?.partial && table.rows.length <= most) {
    const rest = await operator.table(which, signal);
    table = rest && { ...rest, rows: [...table.rows, ...rest.rows], origin: table.origin };
  }
  return table;
}

/** A part of the call that asks for it, but it passes the guards as any click does. */
async function click(operator: Operator, id: number, signal: AbortSignal): Promise<void> {
  await operator.reveal(id, signal);
  const screen = await operator.current(signal);
  const call = { name: 'click', args: [id], keywords: {} };
  const bound = { ...bindCall(call, operator.actions, screen), written: printCall(call) };
  if (bound.targets.size === 0) throw stopped('unreachable');
  for (const extension of operator.extensions) await extension.guard?.(bound, screen, signal);
  await bound.action.run(bound.args, { screen, signal });
  await operator.look(signal);
}

const markOf = ({ rows }: Table): string => digest(rows);

/**
 * The pages of a table, from `first` to the last. It ends only where the page shows that there is no more, and
 * otherwise throws. `read` reads the table that is like an earlier one.
 */
export async function* turnPages(
  first: Table,
  operator: Operator,
  read: (like: Table['shape']) => Promise<Table | undefined>,
  signal: AbortSignal,
): AsyncGenerator<Table> {
  const seen = new Set<string>();
  for (let table = first; ; ) {
    yield table;
    const mark = markOf(table);
    seen.add(mark);
    const { id, more, seemsLast } = table.paging ?? {};
    if (id === undefined && more) throw stopped('no-control');
    if (id === undefined || more === false) return;
    if (seen.size >= MAX_PAGES) throw stopped('limit', { limit: MAX_PAGES });
    await click(operator, id, signal);

    const mayBeLast = seemsLast || table.rows.length < first.rows.length;
    const deadline = performance.now() + WAIT_MS[mayBeLast && !more ? 'unlikely' : 'expected'];
    let next = await read(table.shape);
    while (!(next?.rows.length && markOf(next) !== mark) && performance.now() < deadline) {
      await sleep(POLL_MS, undefined, { signal });
      await operator.look(signal);
      next = await read(table.shape);
    }
    if (!next) throw stopped('no-table');
    const isEmpty = next.rows.length === 0;
    if (!isEmpty && !seen.has(markOf(next))) {
      table = next;
      continue;
    }
    const isSame = markOf(next) === mark;
    // Some pagers never switch their control off: it does nothing, leads to an empty page, or starts again.
    const isEnd = isEmpty
      ? mayBeLast || next.paging?.id === undefined
      : isSame
        ? mayBeLast
        : markOf(next) === markOf(first);
    if (isEnd && !more) return;
    throw stopped(isEmpty ? 'no-table' : isSame ? 'unchanged' : 'loop');
  }
}
