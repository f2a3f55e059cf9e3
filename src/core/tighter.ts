/** The usual ways in which a setting is a `Guard`. Each gives the tighter of the user's value and a stranger's. */

export const onIsTighter = <Value extends boolean | undefined>(own: Value, asked: Value): Value =>
  asked ? asked : own;

export const offIsTighter = <Value extends boolean | undefined>(own: Value, asked: Value): Value =>
  asked ? own : asked;

export const lowerIsTighter = (own: number | undefined, asked: number): number => Math.min(own ?? asked, asked);

/** For a list of what is refused or asked about. */
export const moreIsTighter = (own: string[], asked: string[]): string[] => [...new Set([...asked, ...own])];

/** For a list of what is let through, where an empty list lets nothing through. */
export const fewerIsTighter = (own: string[], asked: string[]): string[] => asked.filter((item) => own.includes(item));

/** For a guard whose values have no order. */
export const neverTighter = <Value>(own: Value): Value => own;
