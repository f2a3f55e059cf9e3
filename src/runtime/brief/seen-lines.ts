import { labelOf, printLine } from '../../core/print-screen.ts';
import { type Control, isControl, type Screen, type ScreenNode, screenLines } from '../../core/screen.ts';

const MIN_CONTROLS = 4;
/** Lines of text that may stand between two links of one menu, such as its headings. */
const MAX_GAP = 2;
const MAX_REMEMBERED = 2000;
const NAVIGATING = /^(link|button|menuitem|tab|treeitem|searchbox|menu|combobox|checkbox)$/;

type Line = ScreenNode[];

/** Which entry of a menu is the current one differs from page to page, and is told apart. */
const lookOf = (line: Line): string =>
  printLine(
    line.map((node) =>
      isControl(node) ? { ...node, id: 0, states: node.states?.filter((state) => state !== 'selected') } : node,
    ),
  );

const siteOf = ({ location }: Screen): string => URL.parse(location)?.origin ?? location;

/** Remembers the lines that a client has read on a site, to tell the menus and lists that the next page repeats. */
export class SeenLines {
  private site = '';
  /** The lines that followed each line when it was last read. A list that has lost an entry is not the same list. */
  private readonly followers = new Map<string, Set<string>>();

  note(screen: Screen): void {
    if (siteOf(screen) !== this.site || this.followers.size > MAX_REMEMBERED) this.forget();
    this.site = siteOf(screen);
    const looks = screenLines(screen.nodes).map(lookOf);
    for (const look of looks) this.followers.set(look, new Set());
    for (const [at, look] of looks.entries()) this.followers.get(look)?.add(looks[at + 1] ?? '');
  }

  forget(): void {
    this.followers.clear();
  }

  /** The runs of nodes with many links that the client has read before, word for word and in this order. */
  repeatedIn(screen: Screen): ScreenNode[][] {
    if (siteOf(screen) !== this.site || screen.front) return [];
    const runs: Line[][] = [];
    let previous: string | undefined;
    for (const line of screenLines(screen.nodes)) {
      const look = lookOf(line);
      const isKnown = this.followers.has(look) && mayFold(line, screen);
      const isGap = (runs.at(-1) ?? []).slice(-MAX_GAP - 1).filter((one) => !one.some(isControl)).length > MAX_GAP;
      const goesOn = previous !== undefined && this.followers.get(previous)?.has(look) && !isGap;
      if (isKnown && goesOn) runs.at(-1)?.push(line);
      else if (isKnown) runs.push([line]);
      previous = isKnown ? look : undefined;
    }
    return runs.map(withoutOuterText).filter(isWorthFolding);
  }
}

function withoutOuterText(lines: Line[]): ScreenNode[] {
  const hasControl = (line: Line) => line.some(isControl);
  return lines.slice(Math.max(0, lines.findIndex(hasControl)), lines.findLastIndex(hasControl) + 1).flat();
}

function isWorthFolding(run: ScreenNode[]): boolean {
  const controls = run.filter(isControl);
  const links = controls.filter(({ role }) => role === 'link' || role === 'menuitem');
  return controls.length >= MIN_CONTROLS && links.length * 2 >= controls.length;
}

/** The page's main heading and its fields stay in sight. Each control can be named without its id, if need be by `near`. */
function mayFold(line: Line, screen: Screen): boolean {
  const controls = line.filter(isControl);
  const isField = ({ role, options, editable, value }: Control) =>
    !NAVIGATING.test(role) || options || (editable && value);
  if (controls.some(isField) || line.some(({ role, level }) => role === 'heading' && level === 1)) return false;
  return controls.length === 0 || controls.some((control) => hasOwnName(control, screen));
}

function hasOwnName(control: Control, { nodes }: Screen): boolean {
  const isTwin = (other: ScreenNode) => other !== control && isControl(other) && labelOf(other) === labelOf(control);
  return nodes.filter(isTwin).every(({ leadsTo }) => leadsTo !== undefined && leadsTo === control.leadsTo);
}
