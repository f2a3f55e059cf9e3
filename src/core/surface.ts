import type { Action } from './action.ts';
import type { Debugger } from './debugger.ts';
import type { Demonstration } from './demonstration.ts';
import type { RequestFilter, SendWatcher } from './request.ts';
import type { Control, Screen } from './screen.ts';
import type { Survey, WholePage } from './survey.ts';

/** What went wrong behind the screen. */
export interface Evidence {
  consoleErrors: string[];
  failedRequests: { url: string; reason: string }[];
}

/** Which table it is, so that its rows are told from equal ones of another. */
export interface TableOrigin {
  key: string;
  /** The keys of earlier readings whose rows are certainly others: of tables beside it, or of its part before a limit. */
  apart: string[];
  /** The page's title and the heading above it. */
  label: string;
}

/** What the pages of one table have in common. */
export interface TableShape {
  /** The kinds of the element that holds the rows, and of a row. */
  holder: string;
  row: string;
  /** Its headings or, in a list, the kinds of its items' parts. */
  columns: string[];
  /** Its place among the page's tables of this shape. */
  index: number;
}

export interface TableQuery {
  /** A control in it or around it. */
  id?: number | undefined;
  text?: string | undefined;
  /** It is another page of this table. */
  like?: TableShape | undefined;
  /** Find the control for its next page, which may be named. */
  next?: boolean | string | undefined;
}

export interface Paging {
  /** The control for the next page. */
  id?: number | undefined;
  /** Whether more pages follow, if the page shows that. */
  more?: boolean | undefined;
  /** This page has the highest number that is shown. */
  seemsLast?: boolean | undefined;
}

export interface Table {
  /** Empty if it has no header. */
  columns: string[];
  rows: string[][];
  /** A limit left some rows out. */
  partial?: boolean;
  origin?: TableOrigin | undefined;
  shape?: TableShape;
  paging?: Paging;
}

/** What a whole page is asked for. */
export interface Sought {
  /** The controls that this selector means are marked. */
  css?: string | undefined;
  /** A list that holds only its rows in view is scrolled until it shows this. */
  text?: string | undefined;
}

/** A place where work is done: a browser context, a phone or a desktop. */
export interface Surface {
  readonly name: string;
  /** The kind of its screens, for when it cannot see one. `Page` if absent. */
  readonly kind?: Screen['kind'];
  readonly actions: readonly Action[];
  /** It can tell what a call sends, so a call with no sends made none. */
  readonly seesRequests?: boolean;
  /** Looks afresh. Throws an `ActionError` if it cannot see now but calls may mend that, as with a frozen tab. */
  observe(signal?: AbortSignal): Promise<Screen>;
  /** A PNG of what is in view. */
  screenshot(): Promise<Uint8Array>;
  close(): Promise<void>;
  /** Goes to an address that the user gave. Throws an `ErrandError` if it cannot. */
  visit?(address: string, signal?: AbortSignal): Promise<void>;
  /** The value of a JavaScript expression in the page's own world. For the user's checks, never for a model. */
  evaluate?(expression: string): Promise<unknown>;
  /** All of the table or list that holds this control or text, else of the largest in view: rows out of view too. */
  table?(which: TableQuery, signal: AbortSignal): Promise<Table | undefined>;
  /** @internal The whole page, with its links and forms. */
  survey?(signal: AbortSignal): Promise<Survey>;
  /** @internal For Python, with no limit on its length. Undefined while a surface with no pages is at hand. */
  wholePage?(signal: AbortSignal): Promise<WholePage | undefined>;
  /** @internal All the tables and lists of the page, the main one first. */
  tables?(signal: AbortSignal): Promise<Table[] | undefined>;
  /** @internal All that scrolling can bring into view, with an id for each control. */
  seek?(sought: Sought, signal: AbortSignal): Promise<Screen>;
  /** @internal Scrolls a control of a survey or of the whole page into view. */
  reveal?(id: number, signal: AbortSignal): Promise<void>;
  /** @internal Gives a control the focus, and waits for what the page does as the focus leaves another. */
  focus?(id: number, signal: AbortSignal): Promise<void>;
  /** @internal Hands the surface to a person, and watches what they do. `onChange` hears when the steps may differ. */
  demonstrate?(onChange: () => void): Promise<Demonstration>;
  /** A field's whole text, exactly. Absent if the screen never shortens or re-spaces a value. */
  textOf?(id: number, signal?: AbortSignal): Promise<string>;
  /** @internal The text that calls have copied since this was last asked, where the clipboard is the surface's own. */
  takeCopied?(): Promise<string | undefined>;
  /** @internal Makes a text from another surface the one that is pasted next. */
  offerToPaste?(text: string): Promise<void>;
  /** Gives out only ids above this one. For a resumed run, before its first look. */
  skipIds?(last: number): void;
  /** @internal An id that no control of its own will get, for text that is read from its pixels. */
  nextId?(): number;
  /**
   * As JSON, what would be lost with this process: cookies and storage. Absent where nothing would.
   * `whole` adds the databases, which are too slow to read after every call of every run.
   */
  saveState?(whole?: boolean): Promise<unknown>;
  restoreState?(state: unknown): Promise<void>;
  /** From now on, what calls send goes to this watcher, in place of the one before. */
  watchSends?(watcher: SendWatcher): Promise<void>;
  /** Whether this control submits a form in a way that may not be held, as through a WebSocket. */
  missesSendsOf?(control: Control): boolean;
  /** Puts every request to `filter`, between calls too. That slows pages down. Gives the way to end it. */
  filterRequests?(filter: RequestFilter): Promise<() => void>;
  /** What has gone wrong since it was last asked. */
  takeEvidence?(): Evidence;
  /** @internal */
  readonly debugger?: Debugger | undefined;
  /** The paths of the files downloaded so far. */
  downloads?(): string[];
}

/** Hands out controls' ids. The surfaces of one run share one, so that no id means two things. */
export class IdCounter {
  last = 0;

  next(): number {
    return ++this.last;
  }

  skip(last: number): void {
    this.last = Math.max(this.last, last);
  }
}

/** What serves many runs, each on a surface of its own: for a browser, one process. */
export interface SurfaceProvider {
  open(ids?: IdCounter): Promise<Surface>;
  /** Begins what `open` would wait for, if that shows nothing to the user. A fault is left for `open` to meet. */
  warmUp?(): void;
  close(): Promise<void>;
}
