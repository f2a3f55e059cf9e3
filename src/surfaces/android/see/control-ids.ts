import { IdCounter } from '../../../core/surface.ts';
import { joinLabels, ownLabels, textsBeside } from './labels.ts';
import type { Entry } from './list-views.ts';
import { ancestors, subtree, type View } from './parse-dump.ts';
import { hasLabel, isField, isRecyclingList, standsAlone } from './roles.ts';

const MAX_ROW_LABELS = 8;

/** The labels of the list row or card that holds a view, which tell one row's button from another's. */
function rowLabels(view: View): string[] | undefined {
  const path = [view, ...ancestors(view)];
  const listRow = path.find(({ parent }) => parent && isRecyclingList(parent) && !parent.type.includes('Pager'));
  const row = listRow ?? path.slice(1).find((above) => standsAlone(above) && !above.flags.has('scrollable'));
  if (!row && !path.some(({ flags }) => flags.has('scrollable'))) return undefined;
  const labels: string[] = [];
  for (const part of row ? subtree(row) : isField(view) ? [] : textsBeside(view)) {
    if (hasLabel(part) && !isField(part) && labels.push(joinLabels(ownLabels(part))) === MAX_ROW_LABELS) break;
  }
  return labels;
}

/**
 * A dump names no element, so one is known by where it hangs, what it is called and which row it is in.
 * `brief` goes by first labels, and outlasts a change in a summary. `full` goes by all of them.
 */
function identity({ view, node, control }: Entry, isUnique: (resourceId: string) => boolean) {
  const place = [view, ...ancestors(view)].map(({ type, resourceId }) => resourceId || type).join('<');
  const row = rowLabels(view);
  // The system's own ids, such as a dialog's `button1`, stand for another control each time.
  const named = !row && view.resourceId && !view.resourceId.startsWith('android:') && isUnique(view.resourceId);
  return {
    brief: JSON.stringify(named ? [place] : [place, control?.title, row?.[0]]),
    full: JSON.stringify([place, node.name, row]),
  };
}

/** Gives each control an id that it keeps from dump to dump, and that no other control ever gets. */
export class ControlIds {
  readonly #known = new Map<string, number>();
  /** Brief identities that have stood for two controls at once, as in a list whose rows all start with "Avatar". */
  readonly #ambiguous = new Set<string>();
  readonly #counter: IdCounter;

  constructor(counter = new IdCounter()) {
    this.#counter = counter;
  }

  /** `typingInto` is the id of a field being filled: it keeps that id even if its label goes with its placeholder. */
  assign(entries: Entry[], app: string, typingInto?: number): void {
    const keys = this.#keysOf(entries, app);
    const [, heir] = keys.find(([{ view }]) => isField(view) && view.flags.has('focused')) ?? [];
    if (typingInto && heir && !this.#known.has(heir) && !keys.some(([, key]) => this.#known.get(key) === typingInto)) {
      for (const [key, id] of this.#known) if (id === typingInto) this.#known.delete(key);
      this.#known.set(heir, typingInto);
    }
    for (const [{ node }, key] of keys) {
      node.id = this.#known.get(key) ?? this.#counter.next();
      this.#known.set(key, node.id);
    }
  }

  #keysOf(entries: Entry[], app: string): [Entry, string][] {
    const controls = entries.filter(({ control }) => control);
    const isUnique = (resourceId: string) => controls.filter(({ view }) => view.resourceId === resourceId).length === 1;
    const identities = controls.map((entry) => ({ entry, ...identity(entry, isUnique) }));
    const counts = new Map<string, number>();
    const count = (key: string) => counts.set(key, (counts.get(key) ?? 0) + 1).get(key);
    for (const { brief } of identities) if (count(brief) === 2) this.#ambiguous.add(app + brief);
    return identities.map(({ entry, brief, full }) => {
      const key = app + (this.#ambiguous.has(app + brief) ? full : brief);
      return [entry, `${key}${count(key)}`];
    });
  }
}
