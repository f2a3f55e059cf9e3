import { centreOf } from '../../../../core/geometry.ts';
import type { Point } from '../../../../core/screen.ts';
import type { Accessible } from '../accessible.ts';

const MAX_DEPTH = 30;

/**
 * LibreOffice draws its own widgets in a `pane` that fills a GTK widget, its `host`. It reports them from an origin that
 * at times leaves out the menu bar. The host's true place tells by how much they are off.
 */
export class Embedding {
  readonly shift: Point;
  private readonly host: Accessible;
  private readonly pane: Accessible;

  /** Undefined for any other root pane. */
  static async of(host: Accessible, pane: Accessible): Promise<Embedding | undefined> {
    const [outer, inner, hostIsGtk, paneIsGtk] = await Promise.all([
      host.extents(),
      pane.extents(),
      host.isGtk(),
      pane.isGtk(),
    ]);
    if (!outer || !inner || !hostIsGtk || paneIsGtk) return undefined;
    return new Embedding(host, pane, { x: outer.x - inner.x, y: outer.y - inner.y });
  }

  private constructor(host: Accessible, pane: Accessible, shift: Point) {
    this.host = host;
    this.pane = pane;
    this.shift = shift;
  }

  /** Whether the origin is still as it was measured, and the program finds the widget at the widget's own middle. */
  async confirms(widget: Accessible): Promise<boolean> {
    const [now, extents] = await Promise.all([Embedding.of(this.host, this.pane), widget.extents()]);
    if (!extents || now?.shift.x !== this.shift.x || now.shift.y !== this.shift.y) return false;
    const { x, y } = centreOf(extents);
    let hit: Accessible | undefined = this.pane;
    for (let depth = 0; hit && hit.handle !== widget.handle && depth < MAX_DEPTH; depth++)
      hit = await hit.childAt(x, y);
    return hit?.handle === widget.handle;
  }
}
