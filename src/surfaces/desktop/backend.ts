import type { Raster } from '../../core/raster.ts';
import type { Bounds, NodeState, Point } from '../../core/screen.ts';
import type { CellPlace, Sheet } from './sheet/sheet.ts';

export interface DesktopWindow {
  key: string;
  title: string;
  program: string;
  /** Other names that the system knows the program by. */
  aliases: string[];
  pid: number | undefined;
  bounds: Bounds;
  active: boolean;
  dialog: boolean;
}

/** From one offset of a JavaScript string to another. */
export type TextRange = [start: number, end: number];

/** A paragraph of a document, in view or not. */
export interface Passage {
  handle: string;
  text: string;
  /** The same for the paragraphs in one row of a table. */
  row?: string;
  column?: number;
}

/** The body of a document, from its first paragraph to its last unless a deadline cut it short. */
export interface Flow {
  passages: Passage[];
  isWhole: boolean;
}

/** One node of an accessibility tree. */
export interface Widget {
  /** The same from one reading to the next. */
  key: string;
  /** What the backend reaches it by, until the next reading. */
  handle: string;
  /** An ARIA role, `text`, or `generic` for one that only holds others. */
  role: string;
  name: string;
  /** Its tooltip or description, for when nothing else names it. */
  hint?: string;
  value?: string;
  states: NodeState[];
  options?: string[];
  /** How many choices `options` leaves out. */
  moreOptions?: number;
  /** In the desktop's units, which the pointer uses too. Absent if it is out of view. */
  bounds?: Bounds;
  editable?: boolean;
  /** It lies in a popup, such as an open menu, and may reach beyond its window. */
  floating?: boolean;
  /** It has an accessibility action that stands in for a click. */
  invoked?: boolean;
  /** How many screens of its rows or text lie out of view. */
  beyond?: { above: number; below: number };
  /** Asks the program whether a click at its middle would meet it. Only where `bounds` may be wrong. */
  confirm?(): Promise<boolean>;
  /** The button that opens a combobox's list, where that is a widget of its own. */
  opener?: Widget;
  /** It is the grid of a spreadsheet. */
  sheet?: Sheet;
  /** It is a cell of one. */
  cell?: { sheet: Sheet; place: CellPlace };
  /** It is the page area of a word processor. This reads its body for at most so long. */
  flow?(ms: number): Promise<Flow>;
  /** It is a paragraph there, and `name` is its text. */
  paragraph?: { caret?: number | undefined; selection?: TextRange | undefined; inTable: boolean };
  children: Widget[];
}

export interface Tree {
  /** Absent if the program tells nothing about this window. */
  root?: Widget;
  /** How many widgets a limit left out. */
  cut: number;
  /** Where a menu is open that the tree leaves out, as Qt 5 does its context menus. */
  unreadMenu?: Bounds | undefined;
  /** A list was left out, as it has too many rows for the backend. */
  skipsList?: boolean;
  /** A document has to be scrolled before it tells truly what is in view. */
  isStale?: boolean;
  /** How many windows the program believes it shows, where that is known. */
  windows?: number;
}

/** `view` is what shows now; `whole` adds what is scrolled out of view. */
export type Scope = 'view' | 'whole';

export const OPTIONS_SHOWN = 20;
/** How long one call may read a long list, sheet or document. */
export const READING_MS = 20_000;
export const WIDGET_LIMITS: Record<Scope, number> = { view: 3000, whole: 30_000 };
export const TEXT_LIMITS: Record<Scope, number> = { view: 2000, whole: 1_000_000 };

export type Modifier = 'Ctrl' | 'Shift' | 'Alt' | 'Meta';

export interface Chord {
  modifiers: Modifier[];
  /** One character, or a name such as `Enter`, `ArrowUp` or `F5`. */
  key: string;
}

export interface Input {
  move(point: Point): Promise<void>;
  click(point: Point, button: 'left' | 'right', count: number, held: Modifier[]): Promise<void>;
  drag(from: Point, to: Point): Promise<void>;
  /** Turns the wheel by so many notches to the right and down. */
  wheel(point: Point, across: number, down: number): Promise<void>;
  press(chord: Chord): Promise<void>;
  type(text: string): Promise<void>;
}

/** What a program does when asked through accessibility. `false` and `undefined` mean that it does not offer it. */
export interface Access {
  invoke(handle: string): Promise<boolean>;
  focus(handle: string): Promise<boolean>;
  text(handle: string): Promise<string | undefined>;
  /** All the choices of a combobox whose widget leaves some out, or of an open list. */
  options?(handle: string): Promise<string[]>;
  setText(handle: string, text: string): Promise<boolean>;
  setNumber(handle: string, value: number): Promise<boolean>;
  /** Scrolls a text field to what follows `before`. */
  showText(handle: string, before: string): Promise<boolean>;
  /** Here and below, `whole` is the field's text, into which the offsets point. */
  select(handle: string, whole: string, start: number, end: number): Promise<boolean>;
  /** What is selected, or else the empty range at the caret. */
  selection?(handle: string, whole: string): Promise<TextRange | undefined>;
  replace?(handle: string, whole: string, start: number, end: number, text: string): Promise<boolean>;
}

/** Another program's window that lies over the one at hand. */
export interface Cover {
  bounds: Bounds;
  /** It gets the keys although it is not the active window, as a menu or a lock screen does. */
  grabs: boolean;
}

/** One system's way to windows, trees and input. Any call may throw `NotResponding`. */
export interface Backend {
  readonly input: Input;
  readonly access: Access;
  /** Whether `windows` answers while a program is frozen. */
  readonly listsFrozen: boolean;
  /** The frontmost first. */
  windows(): Promise<DesktopWindow[]>;
  /** A long list may be cut after a row whose name is `sought`. */
  read(window: DesktopWindow, scope: Scope, sought?: string): Promise<Tree>;
  /** Asks for the window to be brought to the front, which the system may refuse. */
  raise(window: DesktopWindow): Promise<void>;
  covers(window: DesktopWindow): Promise<Cover[]>;
  /** Whether a click at the point would go to the window's program. */
  reaches(window: DesktopWindow, point: Point): Promise<boolean>;
  /** The part of `box` that is on the screen. */
  onScreen(box: Bounds): Promise<Bounds | undefined>;
  /** One pixel to a unit of the desktop. */
  capture(box: Bounds): Promise<Raster>;
  close(): Promise<void>;
}

export class NotResponding extends Error {
  override readonly name = 'NotResponding';
}
