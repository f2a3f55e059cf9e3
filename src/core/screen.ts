export interface Point {
  x: number;
  y: number;
}

export interface Bounds extends Point {
  width: number;
  height: number;
}

export type NodeState =
  | 'checked'
  | 'mixed'
  | 'selected'
  | 'pressed'
  | 'expanded'
  | 'collapsed'
  | 'disabled'
  | 'readonly'
  | 'required'
  | 'invalid'
  | 'focused'
  | 'scrollable'
  | 'draggable'
  | 'multiline'
  /** The control holds more than its value shows. */
  | 'partial'
  | 'password'
  | 'filled';

/** A piece of text (role `text` or `heading`) or, with an id, a control. */
export interface ScreenNode {
  /** Belongs to one element and is never reused in a run. */
  id?: number;
  /** An ARIA role, or `ocr` for text that was read from pixels. */
  role: string;
  name: string;
  /** Never a password. */
  value?: string;
  states?: NodeState[];
  /** The choices that `select` takes. */
  options?: string[];
  /** How many choices `options` leaves out. */
  moreOptions?: number;
  /** A heading's level. */
  level?: number;
  /** Goes on the line of the node before it: as the row's next cell, or as running text. */
  join?: 'cell' | 'inline';
  /** No space parts it from the node before it, as with a link between quotation marks. */
  touches?: boolean;
  /** In the coordinates of the surface's screenshot at scale 1. */
  bounds?: Bounds;
  /** The origin of the frame that holds the node, where that is not the top frame. */
  origin?: string;
  /** It takes `type`. */
  editable?: boolean;
  /** A click on this button, or Enter in this field, submits a form. */
  submits?: boolean;
  /** That form names an address or a method, so it is taken to leave as a request. */
  sendsForm?: boolean;
  /** That form's answer is shown elsewhere, as in a new tab. */
  opensTab?: boolean;
  /** It is the text of a notice or a button of a toolbar, so a change in it matters most or least. */
  partOf?: 'notice' | 'toolbar';
  /** It stands for this many controls that look the same, which `nth=` tells apart. */
  alike?: number;
  /** Links of one name that have the same number lead to the same address, so any of them will do. */
  leadsTo?: number;
  /** @internal It fits the CSS selector with which the whole page was asked for. */
  fitsSelector?: boolean;
  /** It changes by itself, like a clock, so a change in it is not a call's effect. */
  ambient?: boolean;
}

/** What a person can see now, in reading order. */
export interface Screen {
  kind: 'Page' | 'App' | 'Window';
  title: string;
  /** An address, an Android package or a program's name. */
  location: string;
  tab?: { number: number; count: number };
  /** Short facts for the first line, such as a phone's date. */
  facts?: string[];
  /** What is in front of the rest: a native dialog, which only `dialog` can answer, or one drawn by the page. */
  front?: { kind: 'alert' | 'confirm' | 'prompt' | 'beforeunload' | 'dialog' | 'overlay'; text: string };
  nodes: ScreenNode[];
  /** How much lies out of view, in screens. */
  above?: number;
  below?: number;
  /** How many nodes a limit left out. */
  cut?: number;
  /** @internal Of a whole page: a list in it holds only the rows in view. */
  virtual?: boolean;
  /** A good part of it is drawn, as on a canvas, and no node tells what that shows. */
  drawn?: boolean;
  /** @internal Where those parts are, unless they may be anywhere. */
  drawings?: Bounds[];
  /** A digest of its picture, where the nodes say too little and a model is shown that picture. */
  pixels?: string;
}

export type Control = ScreenNode & { id: number };

export const isControl = (node: ScreenNode): node is Control => node.id !== undefined;

export const OCR_ROLE = 'ocr';

/** Its surface knows nothing of it, so a call on it is made at its place. */
export const isOcr = (node: ScreenNode): boolean => node.role === OCR_ROLE;

export const hasState = (node: ScreenNode, state: NodeState): boolean => node.states?.includes(state) ?? false;

export const holds = (box: Bounds, { x, y }: Point): boolean =>
  x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;

/** The screen's nodes, grouped as they are printed. */
export const screenLines = (nodes: readonly ScreenNode[]): ScreenNode[][] => inLines(nodes, (node) => node);

/** As `screenLines`, for items that each hold a node. */
export function inLines<Item>(items: readonly Item[], nodeOf: (item: Item) => Pick<ScreenNode, 'join'>): Item[][] {
  const lines: Item[][] = [];
  for (const item of items) {
    const line = nodeOf(item).join && lines.at(-1);
    if (line) line.push(item);
    else lines.push([item]);
  }
  return lines;
}

/** Stands in where a call needs a screen, and there is none. */
export const NO_SCREEN: Screen = { kind: 'Page', title: '', location: '', nodes: [] };
