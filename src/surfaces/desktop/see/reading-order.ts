import { abreast, areaOf } from '../../../core/geometry.ts';
import type { Bounds } from '../../../core/screen.ts';
import type { Widget } from '../backend.ts';

/** Toolkits list siblings as they were added. This puts them in rows, top to bottom, each from left to right. */
export function readingOrder(siblings: Widget[]): Widget[] {
  const placed = siblings.flatMap((widget) => {
    const { bounds } = widget;
    return bounds && areaOf(bounds) > 0 ? [{ widget, bounds }] : [];
  });
  const rows: { lead: Bounds; members: typeof placed }[] = [];
  for (const item of placed.toSorted((a, b) => a.bounds.y - b.bounds.y)) {
    const row = rows.at(-1);
    if (row && abreast(row.lead, item.bounds)) row.members.push(item);
    else rows.push({ lead: item.bounds, members: [item] });
  }
  const ordered = rows.flatMap(({ members }) => members.sort((a, b) => a.bounds.x - b.bounds.x));
  return [...ordered.map(({ widget }) => widget), ...siblings.filter(({ bounds }) => !(areaOf(bounds) > 0))];
}
