import type { Survey } from '../../../core/survey.ts';

/** A way to a page that has not been seen yet. */
export interface Route {
  url: string;
  /** The name of the link. */
  label: string;
  from?: Page;
  /** How well the link, or its row, names the goal's record. */
  fit: number;
  /** It is a search for this text. */
  query?: string | undefined;
  /** It is one of a table's or a list's many, so it leads to some record. */
  isItem?: boolean;
  /** The names of the links beside it that fit the record just as well. */
  rivals?: string[];
}

/** A page that has been seen, and what it is to the goal. */
export interface Page {
  survey: Survey;
  url: string;
  route: Route;
  depth: number;
  /** What it says of itself: the start of its title, and its first headings. */
  subjects: string[];
  /** How surely it is the page of the goal's record, or one that belongs to it. */
  fit: number;
  /** It belongs to the record, as its settings do, but its own subject may be something else. */
  isAnnex: boolean;
  /** It is not the record's page, but a text that says something of it. */
  onlyMentions: boolean;
  /** The record's own page, if this is that or belongs to it. */
  record?: Page | undefined;
  /** It lies within the goal's container, or the goal has none. */
  isInside: boolean;
  /** The page of the goal's container that the search came through. */
  container?: Page | undefined;
  /** How much it is about the goal's kind of thing. */
  kindLikeness: number;
}
