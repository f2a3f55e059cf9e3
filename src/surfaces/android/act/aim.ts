import { areaOf, overlap, pointIn } from '../../../core/geometry.ts';
import { type Bounds, holds, type Point } from '../../../core/screen.ts';
import type { Place } from '../../common/driver.ts';
import { fault } from '../faults.ts';
import type { Phone } from '../phone.ts';
import type { Entry } from '../see/list-views.ts';
import { subtree } from '../see/parse-dump.ts';
import { takesTaps } from '../see/roles.ts';
import type { Snapshot } from '../see/snapshot.ts';
import { pressKeys } from './keys.ts';

const SHARES = [0.5, 0.3, 0.7, 0.1, 0.9];

interface Aim {
  point: Point;
  snapshot: Snapshot;
}

/** What would take a tap meant for this control: controls inside it, and those drawn after it. */
function rivalsOf({ view }: Entry, { dump }: Snapshot): Bounds[] {
  const views = dump.roots.flatMap((root) => [...subtree(root)]);
  return views
    .slice(views.indexOf(view) + 1)
    .filter((other) => takesTaps(other) && areaOf(overlap(other.bounds, view.bounds)) > 0)
    .map(({ bounds }) => bounds);
}

/** The most central point where a tap reaches the control. Undefined if the keyboard covers all of it. */
export function tapPoint(entry: Entry, snapshot: Snapshot): Point | undefined {
  const { keyboard, display } = snapshot.state;
  const box = display ? overlap(entry.view.bounds, display) : entry.view.bounds;
  const points = SHARES.flatMap((down) => SHARES.map((across) => pointIn(box, across, down)));
  const uncovered = points.filter((point) => !keyboard || !holds(keyboard, point));
  const rivals = rivalsOf(entry, snapshot);
  // A dump's order is not always the drawing order, so a control that seems wholly covered is still tried.
  return uncovered.find((point) => !rivals.some((rival) => holds(rival, point))) ?? uncovered[0];
}

/** Finds where to touch a control now. A dump ignores the keyboard, which is put away if it is in the way. */
export async function aimAt(phone: Phone, id: number, known?: Snapshot): Promise<Aim> {
  let snapshot = known ?? (await phone.current());
  if (!tapPoint(phone.locate(id, snapshot), snapshot)) {
    await pressKeys(phone, 'BACK');
    snapshot = await phone.look();
  }
  const point = tapPoint(phone.locate(id, snapshot), snapshot);
  if (!point) throw fault('under-keyboard', { id });
  return { point, snapshot };
}

/** A point needs no dump, so it also reaches a screen that cannot be read. */
export async function aimAtPlace(
  phone: Phone,
  place: Place,
  known?: Snapshot,
): Promise<Pick<Aim, 'point'> & Partial<Aim>> {
  if (typeof place === 'number') return aimAt(phone, place, known);
  await phone.unlockedState();
  return { point: place, snapshot: known };
}
