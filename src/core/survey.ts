import type { Screen, ScreenNode } from './screen.ts';

export interface SurveyNode extends ScreenNode {
  /** A link's address. */
  href?: string;
  /** By its markup, the link does more than lead somewhere: it sends, asks first, or downloads. */
  acts?: boolean;
  /** It is a link in a column's heading, which only puts the same rows in another order. */
  sorts?: boolean;
  /** The place of its form in `forms`. */
  form?: number;
  /** A field's `type` and `name` attributes. */
  input?: { type: string; name: string };
  /** The table and the row that hold it, by number, and the heading of its column. */
  cell?: { table: number; row: number; column: string };
  /** For a control in a row or a list's item: the texts that this starts with. */
  item?: string[];
  /** It is in the site's frame, not in the page's own content: navigation, banner, sidebar or footer. */
  peripheral?: boolean;
  /** It is marked up as an error message. */
  error?: boolean;
  /** For an entry of a closed menu: the id of the control that opens it. */
  opener?: number;
}

export interface SurveyForm {
  method: string;
  action: string;
  /** What it would send as it stands, for a form that is sent by GET. */
  query: [name: string, value: string][];
}

/** All of a page and its frames, wherever it is scrolled to. Controls out of view have ids too. */
export interface WholePage extends Screen {
  nodes: SurveyNode[];
  /** Some of it could not be read, or it has a list that draws only the rows in view. */
  partial: boolean;
}

/** A whole page with its structure, for code to search. Controls out of view have ids too. No model is shown it. */
export interface Survey extends Screen {
  nodes: SurveyNode[];
  /** Links and menu entries that are not drawn now. They have no ids. */
  hidden: SurveyNode[];
  forms: SurveyForm[];
}
