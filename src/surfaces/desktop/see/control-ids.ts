import type { IdCounter } from '../../../core/surface.ts';
import type { Widget } from '../backend.ts';

/** Lists reuse a row for another item, so a row's name is a part of what it is. */
const identityOf = ({ key, role, name }: Widget): string =>
  ['cell', 'option', 'treeitem'].includes(role) ? `${key} ${name}` : key;

/** Gives each widget a number that no other ever gets. */
export class ControlIds {
  private readonly ids = new Map<string, number>();
  private readonly counter: IdCounter;

  constructor(counter: IdCounter) {
    this.counter = counter;
  }

  of(widget: Widget): number {
    const id = this.peek(widget) ?? this.counter.next();
    this.ids.set(identityOf(widget), id);
    return id;
  }

  peek(widget: Widget): number | undefined {
    return this.ids.get(identityOf(widget));
  }
}
