import { controlById } from '../../core/find-control.ts';
import { message } from '../../core/message.ts';
import { printHeader, printNodes, printScreen, quote } from '../../core/print-screen.ts';
import { type Bounds, hasState, isControl, type Screen, type ScreenNode } from '../../core/screen.ts';
import type { Prompts } from '../../prompts/prompts.ts';
import { shorten } from '../../util/text.ts';
import { changedLines } from './changed-lines.ts';
import { SeenLines } from './seen-lines.ts';
import { tersePrinter } from './terse-printer.ts';

/** A screen of no more characters than this is as quickly read as an account of its changes. */
const SMALL_SCREEN = 400;
/** Changes that take more than this share of the screen's length are given as the screen. */
const MAX_CHANGE = 0.6;
const NAME_LENGTH = 30;

const isWithin = (inner: Bounds | undefined, outer: Bounds | undefined): boolean =>
  Boolean(
    inner &&
      outer &&
      inner.x >= outer.x &&
      inner.y >= outer.y &&
      inner.x < outer.x + outer.width &&
      inner.y < outer.y + outer.height,
  );

/** From the heading above a node to the next heading. */
function sectionOf(nodes: ScreenNode[], index: number): ScreenNode[] {
  const isHeading = ({ role, join }: ScreenNode) => role === 'heading' && !join;
  const end = nodes.findIndex((node, at) => at > index && isHeading(node));
  return nodes.slice(Math.max(0, nodes.slice(0, index + 1).findLastIndex(isHeading)), end < 0 ? undefined : end);
}

/** Knows what a client has read, and so prints only what it has not. */
export class ShownScreens {
  private last: Screen | undefined;
  private folded: ScreenNode[][] = [];
  private readonly lines = new SeenLines();
  private readonly prompts: Prompts;

  constructor(prompts: Prompts) {
    this.prompts = prompts;
  }

  whole(screen: Screen): string {
    this.note(screen);
    return printScreen(screen);
  }

  /** What changed, or else the screen without the menus that it repeats. `told` is what the reply already says. */
  brief(screen: Screen, told: string): string {
    const whole = printScreen(screen);
    if (whole.length <= SMALL_SCREEN) return this.whole(screen);
    const runs = this.lines.repeatedIn(screen);
    const page = this.fold(screen, runs);
    const changes =
      this.last && this.prompts.render(message('mcp/changes', { ...changedLines(this.last, screen, told) }));
    this.note(screen);
    if (changes !== undefined && changes.length < Math.min(page.length, whole.length * MAX_CHANGE)) return changes;
    this.folded = runs;
    const header = printHeader(screen);
    const isTold = told.endsWith(header) || told.split('\n').at(-1)?.includes(`${header}. `);
    return isTold ? page.slice(header.length + 1) : page;
  }

  /** The menu that was left out with this control in it, or what the control holds, or else its section. */
  part(screen: Screen, id: number): string | undefined {
    const control = controlById(screen, id);
    if (!control) return undefined;
    const menu = this.folded.find((run) => run.some((node) => node.id === id))?.filter(isControl);
    const [from = -1, to = -1] = [menu?.[0], menu?.at(-1)].map((end) =>
      screen.nodes.findIndex((node) => end && node.id === end.id),
    );
    if (from >= 0 && to >= from) return printNodes(screen.nodes.slice(from, to + 1));
    const inside = screen.nodes.filter((node) => node === control || isWithin(node.bounds, control.bounds));
    return printNodes(inside.length > 2 ? inside : sectionOf(screen.nodes, screen.nodes.indexOf(control)));
  }

  /** The surface has been used by something else, or the client may have lost what it read. */
  forget(): void {
    this.last = undefined;
    this.lines.forget();
  }

  private note(screen: Screen): void {
    this.last = screen;
    this.lines.note(screen);
  }

  private fold(screen: Screen, runs: ScreenNode[][]): string {
    const left = new Set(runs.flatMap((run) => run.slice(1)));
    const marks = new Map(runs.map((run) => [run[0], this.markOf(run)]));
    const nodes = screen.nodes.filter((node) => !left.has(node));
    const print = tersePrinter({ ...screen, nodes });
    return printScreen({ ...screen, nodes }, (node) => marks.get(node) ?? print(node));
  }

  private markOf(run: ScreenNode[]): string {
    const controls = run.filter(isControl);
    const [first, last] = [controls[0], controls.at(-1)].map((end) => ({
      id: end?.id,
      name: quote(shorten(end?.name ?? '', NAME_LENGTH)),
    }));
    const selected = controls.filter((control) => hasState(control, 'selected')).map(({ name }) => quote(name));
    return this.prompts.render(message('mcp/repeated', { first, last, selected }));
  }
}
