import { labelOf, printLine } from '../../core/print-screen.ts';
import { type Control, isControl, type Screen, type ScreenNode, screenLines } from '../../core/screen.ts';

const MIN_LINKS = 4;
/** Lines of text that may stand between two links of one menu, such as its headings. */
const MAX_GAP = 2;
const MAX_REMEMBERED = 2000;
const NAVIGATING = /^(link|button|menuitem|tab|treeitem|searchbox|menu|combobox)$/;

const lookOf = (line: readonly ScreenNode[]): string =>
  printLine(line.map((node) => (isControl(node) ? { ...node, id: 0 } : node)));

const siteOf = ({ location }: Screen): string => URL.parse(location)?.origin ?? location;

/** Remembers the lines that a client has read on a site, to tell the menus that the next page repeats. */
export class SeenNavigation {
  private site = '';
  private readonly looks = new Set<string>();

  note(screen: Screen): void {
    if (siteOf(screen) !== this.site || this.looks.size > MAX_REMEMBERED) this.forget();
    this.site = siteOf(screen);
    for (const line of screenLines(screen.nodes)) this.looks.add(lookOf(line));
  }

  forget(): void {
    this.looks.clear();
  }

  /** The runs of nodes that are mostly links and that the client has read before, word for word. */
  repeatedIn(screen: Screen): ScreenNode[][] {
    if (siteOf(screen) !== this.site || screen.front) return [];
    const runs: ScreenNode[][] = [[]];
    let between: ScreenNode[][] = [];
    for (const line of screenLines(screen.nodes)) {
      const controls = line.filter(isControl);
      const isKnown = this.looks.has(lookOf(line)) && controls.every((control) => isWay(control, screen));
      const run = runs.at(-1) ?? [];
      if (!isKnown || between.length > MAX_GAP) runs.push(isKnown && controls.length > 0 ? [...line] : []);
      else if (controls.length > 0) run.push(...between.flat(), ...line);
      between = isKnown && controls.length === 0 && run === runs.at(-1) && run.length > 0 ? [...between, line] : [];
    }
    return runs.filter((run) => {
      const links = run.filter(({ role }) => role === 'link' || role === 'menuitem').length;
      return links >= MIN_LINKS && links * 2 >= run.filter(isControl).length;
    });
  }
}

/** A control that leads somewhere, and that `control(role, name)` will find without its id. */
function isWay(control: Control, { nodes }: Screen): boolean {
  if (!NAVIGATING.test(control.role) || control.options || (control.editable && control.value)) return false;
  const isTwin = (other: ScreenNode) => other !== control && isControl(other) && labelOf(other) === labelOf(control);
  return nodes.filter(isTwin).every(({ leadsTo }) => leadsTo !== undefined && leadsTo === control.leadsTo);
}
