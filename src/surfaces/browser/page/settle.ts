import { WORK } from '../hooks/channel.ts';
import { endGuard } from './aim.ts';
import { lastCausedChange, watchChanges } from './ambient.ts';
import { ask } from './ask.ts';
import { nextFrame, renderedText, sleep } from './dom.ts';
import { beginDrift } from './drift.ts';
import { latest } from './look.ts';
import { givenName } from './names.ts';
import { showsBusyPart, showsSplash } from './splash.ts';
import { reportToasts } from './toasts.ts';
import { takeRefusedField } from './validation.ts';

const REQUEST_MS = 5000;
/** A page that already shows its content may be holding a long poll open. */
const REQUEST_ON_LOAD_MS = 1500;
const BUSY_PART_MS = 2000;
const ANIMATION_MS = 1000;
const TRANSITION_MS = 1500;
/** A script's animation has ended once it leaves the page alone for this long. */
const STILL_MS = 60;
const COSMETIC =
  /color|shadow|outline|^background|^border|^fill|^stroke|^filter|^textDecoration|^(offset|computedOffset|easing|composite)$/i;

export interface Settled {
  /** A request or the document itself was still loading at the deadline. */
  isBusy: boolean;
  copied: boolean;
  /** A link asked for a download, which the browser reports only once its server has answered. */
  downloads: boolean;
  /** What the browser's own bubble says of a field that keeps its form from being sent. */
  refusal?: { field: string; message: string; hint: string } | undefined;
}

/** Undefined while the action is the loading of this document. */
let begunAt: number | undefined;
/** A splash that has outlasted one wait is what the page has to show. */
let hasWaitedOut = false;
let lastScroll = 0;
let downloads = false;

(window as { navigation?: EventTarget }).navigation?.addEventListener('navigate', (event) => {
  downloads ||= typeof (event as { downloadRequest?: unknown }).downloadRequest === 'string';
});

addEventListener('scroll', () => (lastScroll = performance.now()), { capture: true, passive: true });

export function begin(): void {
  begunAt = performance.now();
  downloads = false;
  endGuard();
  beginDrift();
  takeRefusedField();
  ask('begin');
}

function isTransition(animation: Animation): boolean {
  const { effect, startTime, playState } = animation;
  if (playState !== 'running' || !(effect instanceof KeyframeEffect)) return false;
  // The timeline's clock is that of the last frame, so a start can be dated just before the action.
  if (startTime !== null && Number(startTime) < (begunAt ?? 0) - 20) return false;
  if (Number(effect.getComputedTiming().endTime) > TRANSITION_MS) return false;
  return effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => !COSMETIC.test(property)));
}

const hasTransitions = (): boolean =>
  [document, ...latest.shadowRoots].some((root) => root.getAnimations().some(isTransition));

function awaitsDeferredScripts(): boolean {
  const [timing] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return document.readyState === 'interactive' && timing?.domContentLoadedEventStart === 0;
}

function looksUnfinished(): boolean {
  if (document.querySelector('[aria-busy=true]')) return true;
  const text = renderedText(document.body).trim();
  return text.length < 20 || (text.length < 2000 && /\b(loading|please wait)\b/i.test(text));
}

function refusalOf(field: HTMLInputElement | undefined): Settled['refusal'] {
  if (!field) return undefined;
  const name = latest.inView.find(({ element }) => element === field)?.node.name || givenName(field).name || field.name;
  return { field: name, message: field.validationMessage, hint: field.validity.patternMismatch ? field.title : '' };
}

/** Waits for the requests, short timers and transitions that the action started. */
export async function settle(limitMs: number): Promise<Settled> {
  const start = performance.now();
  let requestLimit: number | undefined = begunAt === undefined ? undefined : REQUEST_MS;
  let lastWork = start;
  let isBusy = false;
  const isWorking = (): boolean => {
    const now = performance.now();
    const work = ask('work');
    isBusy = document.readyState === 'loading' || (begunAt === undefined && awaitsDeferredScripts());
    if (isBusy) return true;
    watchChanges(document);
    const isFetching = Boolean(work & WORK.request) || (begunAt === undefined && document.readyState !== 'complete');
    if (isFetching && now - start > REQUEST_ON_LOAD_MS) requestLimit ??= looksUnfinished() ? REQUEST_MS : 0;
    isBusy = isFetching && requestLimit !== 0;
    if (work & WORK.timer || (isBusy && now - start < (requestLimit ?? REQUEST_MS))) {
      lastWork = now;
      return true;
    }
    const isDrawing = work & WORK.animation && now - Math.max(lastCausedChange(), lastWork) < STILL_MS;
    if ((isDrawing || now - lastScroll < 30) && now - lastWork < ANIMATION_MS) return true;
    if (now - lastWork < TRANSITION_MS && hasTransitions()) return true;
    if (begunAt !== undefined || hasWaitedOut) return false;
    const isSplash = showsSplash();
    isBusy ||= isSplash;
    if (!isSplash && !(now - start < BUSY_PART_MS && showsBusyPart())) return false;
    lastWork = now;
    return true;
  };
  const hasTime = (): boolean => performance.now() - start < limitMs;
  do {
    while (hasTime() && isWorking()) await sleep(8);
    // Observers and frameworks answer a change in the frame that follows it.
    await nextFrame();
  } while (isWorking() && hasTime());
  hasWaitedOut ||= !hasTime();
  const copied = Boolean(ask('work') & WORK.copied);
  reportToasts();
  return { isBusy, copied, downloads, refusal: refusalOf(takeRefusedField()) };
}

export function end(): void {
  ask('end');
}
