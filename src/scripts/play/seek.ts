import { setTimeout as sleep } from 'node:timers/promises';
import type { CallResult } from '../../agent/call-result.ts';
import { hasState, type Screen } from '../../core/screen.ts';

const POLL_MS = 50;
const MAX_FINDS = 8;

export interface Seeker {
  current(): Promise<Screen>;
  look(): Promise<Screen>;
  /** The call `find`; absent if it is switched off. */
  find: ((text: string) => Promise<CallResult>) | undefined;
  signal: AbortSignal;
}

/** Something on the screen. `matches` gives ids or values, and `hint` is the text to search for out of view. */
export interface Sought<Match> {
  hint: string;
  matches(screen: Screen): Match[];
}

export const hasMore = ({ above, below, cut, nodes }: Screen): boolean =>
  Boolean(above || below || cut) || nodes.some((node) => hasState(node, 'scrollable'));

/** Visits every place that has the hint, as the first need not be the only one. Leaves a single match in view. */
async function search<Match>(seeker: Seeker, { hint, matches }: Sought<Match>): Promise<Match[]> {
  const met = new Set<Match>();
  for (let finds = 1; seeker.find && finds <= 2 * MAX_FINDS; finds++) {
    const { count = 1 } = (await seeker.find(hint)).says[0]?.vars ?? {};
    const inView = matches(await seeker.current());
    for (const match of inView) met.add(match);
    const hasSeenAll = finds >= Number(count);
    if (met.size > 1 || (hasSeenAll && met.size === inView.length)) return [...met];
    if (!hasSeenAll && finds === MAX_FINDS) break;
  }
  return [];
}

/** The matches in view, else those further along the page, else those that appear before the deadline. */
export async function seek<Match>(seeker: Seeker, sought: Sought<Match>, deadline: number): Promise<Match[]> {
  const known = sought.matches(await seeker.current());
  if (known.length === 1) return known;
  for (let round = 0; ; round++) {
    const isLast = performance.now() >= deadline;
    const screen = await seeker.look();
    const inView = sought.matches(screen);
    if (inView.length > 0) return inView;
    if ((round === 0 || isLast) && sought.hint.trim() && hasMore(screen)) {
      const found = await search(seeker, sought);
      if (found.length > 0 || isLast) return found;
      // A search that gave up may have left one of many in view.
      if (sought.matches(await seeker.current()).length > 0) return [];
    }
    if (isLast) return [];
    await sleep(POLL_MS, undefined, { signal: seeker.signal });
  }
}
