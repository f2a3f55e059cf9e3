import type { Widget } from '../backend.ts';

/** Lists reuse a row for another item, so a row's name is a part of what it is. */
const identityOf = ({ key, role, name }: Widget): string =>
  ['cell', 'option', 'treeitem'].includes(role) ? `${key} ${name}` : key;

/** Gives each widget a number that no other ever gets. */
export class ControlIds {
  private readonly ids = new Map<string, number>();
  private skipped = 0;

  skip(last: number): void {
    this.skipped = last;
  }

  of(widget: Widget): number {
    const id = this.peek(widget) ?? this.skipped + this.ids.size + 1;
    this.ids.set(identityOf(widget), id);
    return id;
  }

  peek(widget: Widget): number | undefined {
    return this.ids.get(identityOf(widget));
  }
}
