import { author, reachedBy } from './authors.ts';
import {
  actionCause,
  BACKGROUND,
  beginAction,
  endAction,
  enter,
  isActing,
  isLoadingAction,
  pendingWork,
  prolongAction,
} from './causes.ts';
import { ADOPT, ANSWER, ASK, ASK_TRAITS, AUTHORS, keepListening, type Question, WORK } from './channel.ts';
import { intercept } from './intercept.ts';
import { watchRequests } from './requests.ts';
import { watchTimers } from './timers.ts';
import { adoptListeners, traitsOf, watchTraits } from './traits.ts';

const INSTALLED = Symbol.for('errand.hooks');
const Answer = CustomEvent;
const dispatch = dispatchEvent.bind(window);
const listen = EventTarget.prototype.addEventListener;
let copied = false;

function answer(question: Question): number {
  if (question === 'background') return Number(!actionCause());
  if (question === 'author') return AUTHORS.indexOf(author());
  if (question === 'own-code') {
    enter(BACKGROUND, 'page');
    return 0;
  }
  if (question === 'work') {
    prolongAction();
    let work = copied ? WORK.copied : 0;
    for (const kind of pendingWork.values()) work |= kind;
    return work;
  }
  copied = false;
  if (question === 'begin') beginAction();
  else endAction();
  return 0;
}

function onAsk(event: Event): void {
  event.stopImmediatePropagation();
  const detail =
    event.type === ASK ? answer((event as CustomEvent<Question>).detail) : traitsOf(event.target as HTMLElement);
  if (detail) dispatch(new Answer(ANSWER, { detail }));
}

const onAdopt = (event: Event): void => adoptListeners((event as CustomEvent).detail);

function onCopy(): void {
  copied = true;
}

/** The driver reads an editor through a copy event of its own, which leaves the clipboard alone. */
function onCopyEvent({ isTrusted }: Event): void {
  if (isTrusted) onCopy();
}

function onInput({ isTrusted }: Event): void {
  if (isTrusted && (!isActing() || isLoadingAction())) reachedBy('person');
}

/** A frame out of view is not told of a call, but may be asked by the page to send for it. */
function onMessage(event: Event): void {
  if ((event as MessageEvent).source !== window && author() === 'page' && !isActing()) reachedBy('call');
}

if (!(INSTALLED in window)) {
  Object.defineProperty(window, INSTALLED, {});
  keepListening(() => {
    listen.call(window, ASK, onAsk, true);
    listen.call(window, ASK_TRAITS, onAsk, true);
    listen.call(window, ADOPT, onAdopt, true);
    listen.call(window, 'copy', onCopyEvent, true);
    listen.call(window, 'cut', onCopyEvent, true);
    listen.call(window, 'pointerdown', onInput, true);
    listen.call(window, 'keydown', onInput, true);
    if (window !== top) listen.call(window, 'message', onMessage, true);
  });
  // A window that a script has just opened goes on with that script's work.
  if (window.opener && history.length <= 1) reachedBy('call');
  watchTraits((root) => listen.call(root, ASK_TRAITS, onAsk, true));
  watchTimers();
  watchRequests();
  for (const name of ['write', 'writeText']) {
    intercept(window.Clipboard?.prototype, name, (call, args) => {
      onCopy();
      return call(...args);
    });
  }
}
