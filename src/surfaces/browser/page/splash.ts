import { paints } from './colours.ts';
import { closest, elementAt, encloses, renderedText, styleOf, viewport } from './dom.ts';
import { areaOf, boxOf, centreOf, intersect, isVisibleSize } from './geometry.ts';

const CONTENT = 'a[href], button, input, select, textarea, canvas, iframe, video, [role=button], [contenteditable]';
const LOADING = /\b(loading|please wait|starting|initiali[sz]ing)\b[^.]*(…|\.{3}|%)|^(loading|please wait)\.?$/i;
const MAX_TEXT = 100;
const MAX_TRIED = 40;

const inView = (element: Element) => intersect(boxOf(element), viewport());

const isOnShow = (element: Element): boolean =>
  element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && isVisibleSize(inView(element));

function canBeReached(element: Element): boolean {
  const hit = isOnShow(element) && elementAt(centreOf(inView(element)));
  return Boolean(hit && encloses(element, hit));
}

const spins = (root: Element): boolean =>
  [...root.querySelectorAll('[role=progressbar], progress')].some(isOnShow) ||
  root.getAnimations({ subtree: true }).some(({ effect }) => effect?.getComputedTiming().endTime === Infinity);

/** Whether the view shows nothing to work or read, only a cover over the page or a sign of loading. */
export function showsSplash(): boolean {
  const { body } = document;
  if (!body) return false;
  const content = [...body.querySelectorAll(CONTENT)].slice(0, MAX_TRIED);
  if (content.some(canBeReached)) return false;
  const cover = closest(
    elementAt(centreOf(viewport())),
    (one) => /fixed|absolute/.test(styleOf(one).position) && areaOf(inView(one)) > areaOf(viewport()) * 0.9,
  );
  if (cover && [...cover.querySelectorAll(CONTENT)].some(isOnShow)) return false;
  const text = renderedText(cover ?? body).trim();
  if (text.length > MAX_TEXT) return false;
  const hidesPage = cover && paints(cover) && content.some((one) => !encloses(cover, one) && isOnShow(one));
  return Boolean(hidesPage && !text) || LOADING.test(text) || spins(cover ?? body);
}

/** Whether a widget in view says that it is still being filled. */
export const showsBusyPart = (): boolean => [...document.querySelectorAll('[aria-busy=true]')].some(isOnShow);
