import { controlOf, page, type SeenControl, type Sight } from './steps.ts';

const WATCHED = 'a, button, li, input, [role], [onclick], [tabindex]';
const MAX_WATCHED = 3000;
const MAX_TRAIL = 40;
/** How far up from what is hovered its menu may hang. */
const LEVELS = 3;

/** Where the pointer has been since the last click, and what could not be seen at each place. */
let trail: { element: Element; shown: Set<Element> }[] = [];
let clicked: Element | undefined;

function shownNow(): Set<Element> | undefined {
  const all = document.querySelectorAll(WATCHED);
  if (all.length > MAX_WATCHED) return undefined;
  return new Set([...all].filter((one) => one.checkVisibility({ opacityProperty: true, visibilityProperty: true })));
}

export function passOver(element: Element): void {
  const shown = shownNow();
  if (!shown) return;
  // Of a stretch in which nothing came or went, only the ends tell anything.
  if (trail.length > 2 && trail.slice(-2).every((one) => one.shown.size === shown.size)) trail.pop();
  trail = [...trail.slice(-MAX_TRAIL), { element, shown }];
}

export function beginTrail(from?: Element): void {
  clicked = from;
  trail = [];
  passOver(document.documentElement);
}

function isOpenerOf(opener: Element, target: Element): boolean {
  let levels = LEVELS;
  const holder = page.closest(opener, (one) => --levels < 0 || one.contains(target));
  const isAround = holder?.contains(target) && !holder.matches('body, html, main');
  return Boolean(isAround || opener.closest('[aria-haspopup], [aria-expanded=true]'));
}

/** The controls that the pointer had to rest on, in order, for this element to be there. */
export function hoversFor(target: Element, view: Sight): SeenControl[] {
  const watched = target.closest(WATCHED);
  const hiddenAt = watched ? trail.findLastIndex(({ shown }) => !shown.has(watched)) : -1;
  if (!watched || hiddenAt < 0 || hiddenAt === trail.length - 1) return [];
  // A style answers a hover at once, and a script only after we have looked.
  for (const { element } of trail.slice(hiddenAt, hiddenAt + 2).reverse()) {
    const wasThere = (one: Element) => trail[hiddenAt]?.shown.has(one.closest(WATCHED) ?? one) ?? false;
    const around = element.closest('li, tr, [role=row]');
    const opener =
      controlOf(view, element) ??
      view.controls.find((one) => !one.isArea && around?.contains(one.element) && wasThere(one.element));
    if (!opener || opener.element === target || opener.element === clicked) continue;
    if (opener.element.closest(WATCHED) && !wasThere(opener.element)) continue;
    if (isOpenerOf(opener.element, target) || around?.contains(target))
      return [...hoversFor(opener.element, view), opener];
  }
  return [];
}
