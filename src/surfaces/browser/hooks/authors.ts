import { type Author, MARKS } from './channel.ts';

/** Whose doing code of unknown origin is: the page's own, until something from outside has reached it. */
let latest: Author = 'page';
let entered: Author | undefined;

/** Who set off the running code. Unlike its cause, this lasts through any chain of timers and requests. */
export const author = (): Author => entered ?? latest;

export function enterAuthor(next: Author | undefined): void {
  entered = next;
}

export function reachedBy(next: Author): void {
  latest = next;
}

type Start = () => unknown;

/** The browser reports each request with its stack, where these names show. */
const marked = {
  [MARKS.page]: (start: Start) => start(),
  [MARKS.person]: (start: Start) => start(),
  [MARKS.poll]: (start: Start) => start(),
  [MARKS.beacon]: (start: Start) => start(),
};

/** Starts a request so that its author can be told. */
export function signed(start: Start, kind?: 'beacon' | 'poll'): unknown {
  const by = author();
  if (by !== 'call') return marked[MARKS[by]](start);
  return kind ? marked[MARKS[kind]](start) : start();
}
