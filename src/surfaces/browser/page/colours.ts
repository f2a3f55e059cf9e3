import { encloses, parentOf, styleOf } from './dom.ts';
import type { Point } from './geometry.ts';

type Colour = readonly [red: number, green: number, blue: number, alpha: number];

/** The largest difference in any channel, of 255, that an eye misses. */
const UNSEEN_DIFFERENCE = 12;
const parsed = new Map<string, Colour>();

function paint(css: string): number[] {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!canvas) return [];
  canvas.fillStyle = css;
  canvas.fillRect(0, 0, 1, 1);
  return [...canvas.getImageData(0, 0, 1, 1).data].map((value, index) => (index === 3 ? value / 255 : value));
}

function parse(css: string): Colour {
  let colour = parsed.get(css);
  if (!colour) {
    const [red = 0, green = 0, blue = 0, alpha = 1] = css.startsWith('rgb')
      ? (css.match(/[\d.]+/g) ?? []).map(Number)
      : paint(css);
    colour = [red, green, blue, alpha];
    parsed.set(css, colour);
  }
  return colour;
}

function over(top: Colour, under: Colour): Colour {
  if (top[3] === 0) return under;
  if (top[3] === 1) return top;
  const mix = (index: 0 | 1 | 2): number => top[index] * top[3] + under[index] * (1 - top[3]);
  return [mix(0), mix(1), mix(2), 1];
}

/** Whether the element draws something over its whole box. */
export function paints(element: Element): boolean {
  if (/^(img|video|canvas|iframe|embed|object|dialog)$/.test(element.localName)) return true;
  const style = styleOf(element);
  const isFilled = parse(style.backgroundColor)[3] * Number(style.opacity) > 0.15;
  const isDrawn = isFilled || style.backgroundImage !== 'none' || style.backdropFilter !== 'none';
  return isDrawn && element.checkVisibility({ opacityProperty: true });
}

/** Tells text from its background. It remembers backgrounds, so make a new one for each look at the page. */
export class Contrast {
  readonly #backgrounds = new Map<Element, Colour | undefined>();

  /** Undefined over a picture or a gradient. */
  #background(element: Element | null): Colour | undefined {
    if (!element) {
      const scheme = styleOf(document.documentElement).colorScheme;
      return scheme.includes('dark') ? undefined : [255, 255, 255, 1];
    }
    if (this.#backgrounds.has(element)) return this.#backgrounds.get(element);
    const style = styleOf(element);
    const own = parse(style.backgroundColor);
    const under = own[3] === 1 ? own : this.#background(parentOf(element));
    const colour = style.backgroundImage === 'none' && under ? over(own, under) : undefined;
    this.#backgrounds.set(element, colour);
    return colour;
  }

  hidesText(element: Element, style: CSSStyleDeclaration, at: Point): boolean {
    if (element instanceof SVGElement) return false;
    const ink = parse(style.webkitTextFillColor);
    const ground = this.#background(element);
    const shown = ground && over(ink, ground);
    const blendsIn = shown
      ? shown.every((value, index) => Math.abs(value - (ground[index] ?? 0)) <= UNSEEN_DIFFERENCE)
      : ink[3] === 0 && !style.backgroundClip.includes('text');
    if (!blendsIn || style.textShadow !== 'none' || Number.parseFloat(style.webkitTextStrokeWidth) > 0) return false;
    return ink[3] === 0 || !hasOtherBackdrop(element, at);
  }
}

/** Light text often lies on a picture or a shape that is not its ancestor's background. */
function hasOtherBackdrop(element: Element, { x, y }: Point): boolean {
  for (const layer of document.elementsFromPoint(x, y)) {
    if (!encloses(layer, element)) {
      if (paints(layer) || layer instanceof SVGElement) return true;
    } else if (paints(layer)) return false;
    else if (['::before', '::after'].some((part) => getComputedStyle(layer, part).position === 'absolute')) return true;
  }
  return false;
}
