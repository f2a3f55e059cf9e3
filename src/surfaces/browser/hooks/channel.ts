/**
 * Our driver runs in an isolated world, out of the page's reach, and so cannot see the page's listeners or timers.
 * The hooks in the page's own world can, and answer its questions through synchronous DOM events.
 */
export const ASK = 'errand:ask';
/** Asked of most elements in view, so it is a plain event: a `detail` is copied each time it crosses worlds. */
export const ASK_TRAITS = 'errand:traits';
export const ANSWER = 'errand:answer';
/** Hands the console's `getEventListeners` to hooks that arrived after the page had loaded. */
export const ADOPT = 'errand:adopt';

export type Question = 'begin' | 'end' | 'work' | 'background' | 'author' | 'own-code';

/** Who set off some code: a call, the page by itself, or a person between calls. `author` is answered with an index. */
export const AUTHORS = ['call', 'page', 'person'] as const;
export type Author = (typeof AUTHORS)[number];

/** The names of the functions through which a request is started that is not a call's, is a `fetch` in a beacon's stead, or is not waited for. */
export const MARKS = {
  page: 'errand:page',
  person: 'errand:person',
  beacon: 'errand:beacon',
  poll: 'errand:poll',
} as const;

/** The function with which the driver tells Node of a form that is being submitted. */
export const FORM_REPORT = 'errandForm';

/** The function with which it tells of a notice that has appeared. */
export const NOTICE_REPORT = 'errandNotice';

export interface FormReport {
  action: string;
  isPost: boolean;
  author: Author;
  /** The names of its password fields. */
  passwords?: string[];
}

/** The bits of an answer to `ASK_TRAITS`. */
export const TRAIT = { click: 1, drop: 2, hover: 4, closedRoot: 8, key: 16 } as const;

/** The bits of an answer to `work`. */
export const WORK = { timer: 1, request: 2, animation: 4, copied: 8 } as const;

/** Runs `listen` now, and again after each `document.open()`, which removes the window's listeners. */
export function keepListening(listen: () => void): void {
  listen();
  new MutationObserver(listen).observe(document, { childList: true });
}
