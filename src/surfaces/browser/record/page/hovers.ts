import { controlOf, page, type SeenControl, type Sight } from './steps.ts';

const WATCHED = 'a, button, li, input, [role], [onclick], [tabindex]';
const MAX_WATCHED = 3000;
const MAX_TRAIL = 40;
/** How far up from what is hovered its menu may hang. */
const LEVELS = 3;

/** Where the pointer has been since the last click, and what could not be seen at each place. */
let trail: { element: Element; shown: Set<Element>; all: Set<Element> }[] = [];
let clicked: Element | undefined;

const isShown = (one: Element): boolean => one.checkVisibility({ opacityProperty: true, visibilityProperty: true });

export function passOver(element: Element): void {
  const all = new Set(document.querySelectorAll(WATCHED));
  if (all.size > MAX_WATCHED) return;
  const shown = new Set([...all].filter(isShown));
  // Of a stretch in which nothing came or went, only the ends tell anything.
  if (trail.length > 2 && trail.slice(-2).every((one) => one.shown.size === shown.size)) trail.pop();
  trail = [...trail.slice(-MAX_TRAIL), { element, shown, all }];
}

export function beginTrail(from?: Element): void {
  clicked = from;
  trail = [];
  passOver(document.documentElement);
}

const floats = (layer: Element, opener: Element): boolean =>
  !layer.contains(opener) && /absolute|fixed/.test(getComputedStyle(layer).position);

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
    // What was not there at all may be an answer that has come in meanwhile, unless it lies over the page as a menu does.
    if (!trail[hiddenAt]?.all.has(watched) && !page.closest(target, (one) => floats(one, opener.element))) continue;
    if (isOpenerOf(opener.element, target) || around?.contains(target))
      return [...hoversFor(opener.element, view), opener];
  }
  return [];
}
