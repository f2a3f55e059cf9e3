import { setTimeout as sleep } from 'node:timers/promises';
import type { Located } from '../../agent/locate-control.ts';
import type { RunContext } from '../../agent/run-context.ts';
import { ControlReference } from '../../core/call.ts';
import { controlById, isLike } from '../../core/find-control.ts';
import { findExactly } from '../../core/lasting-reference.ts';
import type { Control, Screen } from '../../core/screen.ts';
import { hasMore, type Seeker, seek } from './seek.ts';

const FIRST_POLL_MS = 50;
const LONGEST_POLL_MS = 300;

export const referenceWith = (
  reference: ControlReference,
  changes: Partial<Pick<ControlReference, 'role' | 'name' | 'near' | 'like'>>,
): ControlReference => {
  const { role, name, near, ...narrowing } = { ...reference, ...changes };
  return new ControlReference(role, name, near, narrowing);
};

/** As `findExactly`, where `{}` in `near` stands for any text. */
export function findTargets(screen: Screen, reference: ControlReference): Control[] {
  const { near } = reference;
  if (typeof near !== 'string' || !near.includes('{}')) return findExactly(screen, reference);
  const anchors = new Set(screen.nodes.flatMap(({ name }) => (isLike(name, near) ? name : [])));
  return [...new Set([...anchors].flatMap((text) => findExactly(screen, referenceWith(reference, { near: text }))))];
}

interface Search {
  deadline: number;
  /** It names a record by a parameter. So it is taken as it is written, and a second one out of view counts. */
  key: string | undefined;
}

/** The controls that a reference means, anywhere on the page, as soon as there are any. */
export async function findTarget(
  { operator, signal }: RunContext,
  seeker: Seeker,
  reference: ControlReference,
  { deadline, key }: Search,
): Promise<Located> {
  const match = key?.includes('{}') ? findExactly : findTargets;
  for (let round = 0; ; round++) {
    const isLast = round > 0 && performance.now() >= deadline;
    const screen = await (round === 0 ? seeker.current() : seeker.look());
    const mayHaveTwin = key !== undefined && hasMore(screen) && !screen.front;
    const located = await operator.locate(reference, signal, (on) =>
      mayHaveTwin && on === screen ? [] : match(on, reference),
    );
    if (located.found.length === 1 || (located.isWholePage && isLast) || (round > 0 && located.found.length > 1))
      return located;
    if (located.found.length === 0 && !located.isWholePage) break;
    if (round > 0) await sleep(Math.min(FIRST_POLL_MS * round, LONGEST_POLL_MS), undefined, { signal });
  }
  // A phone or a desktop shows only what is in view, and has to be scrolled through.
  const { near, name, like = '' } = reference;
  const [hint = ''] = (typeof near === 'string' ? near : name || like).split('{}').sort((a, b) => b.length - a.length);
  const ids = await seek(seeker, { hint, matches: (on) => match(on, reference).map(({ id }) => id) }, deadline);
  const on = await seeker.current();
  return { found: ids.map((id) => controlById(on, id) ?? { id, role: reference.role, name }), on };
}
