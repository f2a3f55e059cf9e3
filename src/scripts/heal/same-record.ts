import type { ControlReference } from '../../core/call.ts';
import type { Control, Screen } from '../../core/screen.ts';
import { kindOf, pathOf } from '../page/address-kind.ts';
import { holdsValue, isInRecord, linesAround, lookAlikeAt } from '../page/records.ts';
import { findTargets, referenceWith } from '../play/find-target.ts';

/** What says which record a script's line was about. */
export interface Subject {
  reference: ControlReference | undefined;
  /** The parameter that the line names, or that was searched for. */
  key: string | undefined;
  /** All the script's values. */
  values: readonly string[];
  /** The page on which the line stopped. */
  page: Screen;
}

const shows = ({ nodes }: Screen, value: string): boolean =>
  nodes.some(({ name, value: held = '' }) => holdsValue(name, value, false) || held === value);

/** Whether working a control, in the place of a script's line, is surely about the same record as that line was. */
export function isSameRecord(control: Control | undefined, screen: Screen, subject: Subject): boolean {
  const { reference, key, values, page } = subject;
  if (screen.location !== page.location) {
    const isOthers =
      kindOf(screen.location) === kindOf(page.location) && pathOf(screen.location) !== pathOf(page.location);
    const shown = values.filter((value) => shows(page, value));
    if (isOthers || (shown.length > 0 && !shown.some((value) => shows(screen, value)))) return false;
  }
  if (!control) return reference?.near === undefined;
  if (key && lookAlikeAt(control, screen, key, true)) return false;
  const isInRow = isInRecord(control, screen);
  const isRevealed = !page.nodes.some(({ id }) => id === control.id);
  if (typeof reference?.near === 'string') {
    const beside = referenceWith(reference, { role: control.role, name: control.name, like: undefined });
    const [only, other] = findTargets(screen, beside);
    return (only === control && !other) || (!isInRow && (isRevealed || screen.front !== undefined));
  }
  const [own = []] = linesAround(control, screen);
  if (key && own.some(({ name }) => holdsValue(name, key, false))) return true;
  const namesKey = key !== undefined && holdsValue(reference?.name || (reference?.like ?? ''), key, false);
  return !isInRow && (!namesKey || isRevealed || screen.front !== undefined);
}
