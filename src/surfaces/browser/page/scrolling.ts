import { type Direction, isStep, isVertical, signOf } from '../../common/directions.ts';
import { closest, pageScroller, styleOf } from './dom.ts';
import { overflowsIntoViewport } from './scope.ts';

type Axis = 'x' | 'y';

/** Less than a screen, so that a line at the edge or under a pinned bar is not passed over. */
const STEP = 0.85;
const SLACK = 4;

export const axisOf = (direction: Direction): Axis => (isVertical(direction) ? 'y' : 'x');

const excess = (element: Element, axis: Axis): number =>
  axis === 'y' ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;

const overflowOf = (style: CSSStyleDeclaration, axis: Axis): string =>
  axis === 'y' ? style.overflowY : style.overflowX;

function scrollsAlong(element: Element, style: CSSStyleDeclaration, axis: Axis): boolean {
  return (
    /auto|scroll/.test(overflowOf(style, axis)) && excess(element, axis) > SLACK && !overflowsIntoViewport(element)
  );
}

export const canScroll = (element: Element, style: CSSStyleDeclaration): boolean =>
  scrollsAlong(element, style, 'y') || scrollsAlong(element, style, 'x');

export function windowScrolls(axis: Axis): boolean {
  const root = document.documentElement;
  if (!root || excess(pageScroller(), axis) <= SLACK) return false;
  const source = document.body && overflowsIntoViewport(document.body) ? document.body : root;
  return !/hidden|clip/.test(overflowOf(styleOf(source), axis));
}

export function scrollerAround(element: Element, axis: Axis): Element | undefined {
  const pane = closest(element, (one) => scrollsAlong(one, styleOf(one), axis));
  return pane ?? (windowScrolls(axis) ? pageScroller() : undefined);
}

/** How many screens lie above and below what a scroller shows. */
export function roomAround(scroller: Element): { above?: number; below?: number } {
  if (scroller === pageScroller() && !windowScrolls('y')) return {};
  const { scrollTop, clientHeight } = scroller;
  const rest = excess(scroller, 'y') - scrollTop;
  return {
    ...(scrollTop > SLACK && { above: scrollTop / clientHeight }),
    ...(rest > SLACK && { below: rest / clientHeight }),
  };
}

/** Whether it moved. */
export function scrollStep(scroller: Element, direction: Direction): boolean {
  const { scrollLeft, scrollTop } = scroller;
  const step = signOf(direction) * STEP;
  const offset =
    axisOf(direction) === 'y'
      ? { top: Math.min(scroller.clientHeight, innerHeight) * step }
      : { left: Math.min(scroller.clientWidth, innerWidth) * step };
  if (!isStep(direction)) offset.top = scroller.scrollHeight * signOf(direction);
  scroller.scrollBy({ ...offset, behavior: 'instant' });
  return scroller.scrollLeft !== scrollLeft || scroller.scrollTop !== scrollTop;
}
