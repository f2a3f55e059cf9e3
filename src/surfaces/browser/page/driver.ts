import type { Direction } from '../../common/directions.ts';
import { aim, aimThrough, endGuard, guardClick, pointOn } from './aim.ts';
import { isHiddenAt } from './cover.ts';
import { closedRoots, closest, nextFrame, pageScroller } from './dom.ts';
import { drift } from './drift.ts';
import { editingChange, noteEditing } from './editing-change.ts';
import { drawnEditor, keyboardTarget } from './editors.ts';
import { approachValue, chooseOption, exactText, pickValue, readField } from './fields.ts';
import { areaOf, type Point } from './geometry.ts';
import { inspect } from './inspect.ts';
import { wasKeyTaken } from './last-key.ts';
import { latest, look, resolve } from './look.ts';
import { mark } from './mark.ts';
import { inputBehind } from './roles.ts';
import { axisOf, scrollerAround, scrollStep, windowScrolls } from './scrolling.ts';
import { isSelector } from './seek.ts';
import { begin, end, settle } from './settle.ts';
import { survey } from './survey.ts';
import { readTable, readTables, weighTable } from './table.ts';
import {
  copySelection,
  endKeyGuard,
  focusField,
  paste,
  readBlocks,
  readTyped,
  takeField,
  takeFocusedField,
} from './typing.ts';
import { searchVirtualLists } from './virtual-lists.ts';

/** Makes a function of an element into one of its key. `null` means that the element is gone. */
const keyed =
  <Args extends unknown[], Result>(act: (element: Element, ...args: Args) => Result) =>
  (key: number, ...args: Args): { result: Result } | null => {
    const element = resolve(key);
    return element ? { result: act(element, ...args) } : null;
  };

/** What scrolls when no control is named: a pane in a dialog, else the window, else the largest pane. */
function defaultScroller(direction: Direction): Element | undefined {
  const axis = axisOf(direction);
  const hasFront = look({ clip: latest.clip }).front !== undefined;
  const panes = latest.items
    .filter(({ node }) => node.states?.includes('scrollable'))
    .sort((a, b) => areaOf(b.box) - areaOf(a.box))
    .flatMap(({ element, node }) => {
      // An editor stands for the box that scrolls it.
      const scroller = scrollerAround(element, axis);
      return scroller && (scroller === element || node.editable) ? scroller : [];
    });
  const window = windowScrolls(axis) ? pageScroller() : undefined;
  return hasFront ? (panes[0] ?? window) : (window ?? panes[0]);
}

function scroll(scroller: Element | undefined, direction: Direction): 'moved' | 'end' | 'fixed' {
  if (!scroller) return 'fixed';
  return scrollStep(scroller, direction) ? 'moved' : 'end';
}

/** Scrolls to `text` in an item of the latest look. */
function reveal(index: number, text: string): void {
  const item = latest.items[index];
  if (!item) return;
  item.element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  if (!item.text) return;
  const range = document.createRange();
  range.selectNodeContents(item.text);
  const at = item.text.data.toLowerCase().indexOf(text.toLowerCase());
  if (at >= 0) range.setStart(item.text, at);
  const top = (range.getClientRects()[0]?.top ?? 0) - innerHeight / 2;
  if (Math.abs(top) > innerHeight / 3) scrollerAround(item.element, 'y')?.scrollBy({ top, behavior: 'instant' });
}

/** Saves a document that the browser shows in a viewer of its own, such as a PDF. */
function downloadSelf(): void {
  Object.assign(document.createElement('a'), { href: location.href, download: '' }).click();
}

function fileInputOf(element: Element): Element | undefined {
  const input = inputBehind(element) ?? element;
  return input instanceof HTMLInputElement && input.type === 'file' ? input : undefined;
}

/** All that Node may ask of a document. Arguments and results are JSON, but for the `handles`. */
export const driver = {
  look,
  survey,
  drift,
  begin() {
    endKeyGuard();
    noteEditing();
    return begin();
  },
  settle(...args: Parameters<typeof settle>) {
    endKeyGuard();
    return settle(...args);
  },
  end,
  nextFrame,
  aim,
  aimThrough,
  guardClick,
  endGuard,
  reveal,
  isSelector,
  searchVirtualLists: (text: string, limitMs: number) => searchVirtualLists(latest.items, text, limitMs),

  readTable,
  readTables,
  weighTable,
  isInView: keyed((element) => pointOn(element, false) !== undefined),
  readField: keyed(readField),
  exactText: keyed(exactText),
  downloadSelf,
  pixelRatio: () => devicePixelRatio,
  mark: keyed(mark),
  takeField: keyed(takeField),
  takeFocusedField,
  focusField,
  readTyped,
  readBlocks,
  paste,
  copySelection: () => copySelection(),
  editingChange,
  wasKeyTaken,
  inspect: keyed(inspect),
  isDrawnEditor: keyed((element) => drawnEditor(element) !== undefined),
  takesSeveralFiles: keyed((element) => (fileInputOf(element) as HTMLInputElement | undefined)?.multiple),
  pickValue: keyed(pickValue),
  approachValue: keyed(approachValue),
  chooseOption: keyed(chooseOption),
  focus: keyed((element) => {
    const focusable = closest(
      inputBehind(element) ?? keyboardTarget(element),
      (one) =>
        one.matches('[tabindex]') || (one as HTMLElement).tabIndex >= 0 || (one as HTMLElement).isContentEditable,
    );
    (focusable as HTMLElement | undefined)?.focus();
    return focusable?.matches(':focus') ?? false;
  }),
  hiddenAt: keyed((frame, points: Point[]) => points.map((point) => isHiddenAt(frame, point))),
  scrollPage: (direction: Direction) => scroll(defaultScroller(direction), direction),
  scrollAround: keyed((element, direction: Direction) => scroll(scrollerAround(element, axisOf(direction)), direction)),
  handles: {
    element: resolve,
    sealed: (index: number) => {
      const host = latest.sealed[index];
      if (host) closedRoots.set(host, null);
      return host;
    },
    fileInput: (key: number) => {
      const element = resolve(key);
      return element && fileInputOf(element);
    },
  },
  unseal: (root: ShadowRoot) => void closedRoots.set(root.host, root),
};

export type Driver = typeof driver;
