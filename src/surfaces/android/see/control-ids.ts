import { joinLabels, ownLabels, textsBeside } from './labels.ts';
import type { Entry } from './list-views.ts';
import { ancestors, subtree, type View } from './parse-dump.ts';
import { hasLabel, isField, isRecyclingList, standsAlone } from './roles.ts';

/** The first label of the list row or clickable card that holds a view, which tells one row's button from another's. */
function rowTitle(view: View): string | undefined {
  const path = [view, ...ancestors(view)];
  const listRow = path.find(({ parent }) => parent && isRecyclingList(parent) && !parent.type.includes('Pager'));
  const row = listRow ?? path.slice(1).find((above) => standsAlone(above) && !above.flags.has('scrollable'));
  if (!row) return undefined;
  for (const part of subtree(row)) if (hasLabel(part) && !isField(part)) return joinLabels(ownLabels(part));
  return '';
}

/** A dump names no element, so one is known by where it hangs, what it is called and which row it is in. */
function identity({ view, control }: Entry, isUnique: (resourceId: string) => boolean): string {
  const above = [...ancestors(view)];
  const place = [view, ...above].map(({ type, resourceId }) => resourceId || type).join('<');
  const row = rowTitle(view);
  // The system's own ids, such as a dialog's `button1`, stand for another control each time.
  const named = view.resourceId && !view.resourceId.startsWith('android:') && isUnique(view.resourceId);
  const repeatable = row !== undefined || above.some(({ flags }) => flags.has('scrollable'));
  if (named && !repeatable) return place;
  const [beside] = repeatable && row === undefined && !isField(view) ? textsBeside(view) : [];
  return JSON.stringify([place, control?.title, row ?? (beside && ownLabels(beside))]);
}

/** Gives each control an id that it keeps from dump to dump, and that no other control ever gets. */
export class ControlIds {
  readonly #known = new Map<string, number>();
  #last = 0;

  /** `typingInto` is the id of a field being filled: it keeps that id even if its label goes with its placeholder. */
  assign(entries: Entry[], app: string, typingInto?: number): void {
    const controls = entries.filter(({ control }) => control);
    const isUnique = (resourceId: string) => controls.filter(({ view }) => view.resourceId === resourceId).length === 1;
    const seen = new Map<string, number>();
    const keyed = controls.map((entry) => {
      const base = `${app} ${identity(entry, isUnique)}`;
      seen.set(base, (seen.get(base) ?? 0) + 1);
      return { entry, key: `${base} ${seen.get(base)}` };
    });

    const heir = keyed.find(({ entry: { view } }) => isField(view) && view.flags.has('focused'));
    if (
      typingInto &&
      heir &&
      !keyed.some(({ key }) => this.#known.get(key) === typingInto) &&
      !this.#known.has(heir.key)
    ) {
      for (const [key, id] of this.#known) if (id === typingInto) this.#known.delete(key);
      this.#known.set(heir.key, typingInto);
    }
    for (const { entry, key } of keyed) {
      entry.node.id = this.#known.get(key) ?? ++this.#last;
      this.#known.set(key, entry.node.id);
    }
  }
}
