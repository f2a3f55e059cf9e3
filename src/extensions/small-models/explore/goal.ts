export type Verb = 'get' | 'count' | 'sum' | 'create' | 'update' | 'delete' | 'comment' | 'press' | 'open';

export interface Value {
  /** The model's word for the field that it goes in. */
  field: string;
  text: string;
  /** It may only be picked from what a field offers, never typed. */
  isChoice?: boolean;
}

/** One thing that a task asks for. Names and values are the task's own words; the rest are the model's. */
export interface Goal {
  verb: Verb;
  /** The kind of record, such as "invoice". */
  kind: string;
  /** The task's own word for that kind, where it has another. */
  noun?: string | undefined;
  /** Its name, or some words that describe it. */
  name?: string | undefined;
  /** The name of what holds it, such as a project. */
  inside?: string | undefined;
  /** For `get` and `sum`: what is asked of it. */
  field?: string | undefined;
  /** For `count` and `sum`: which records count. */
  where?: string | undefined;
  /** For `press`: the likely name of the button. */
  button?: string | undefined;
  values: Value[];
  /** For `update`: what the value takes the place of, if the task says. */
  former?: string | undefined;
  /** The record is a page that is made by editing it. */
  isNew?: boolean;
  /** The record is the user's own account. */
  isOwn?: boolean;
}

export const changes = ({ verb }: Goal): boolean => !['get', 'count', 'sum', 'open'].includes(verb);
