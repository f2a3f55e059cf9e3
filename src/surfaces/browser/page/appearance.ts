import { styleOf } from './dom.ts';

/** Each colour's name, with the hue in degrees at which it ends. */
const HUES = {
  red: 15,
  orange: 45,
  yellow: 70,
  green: 165,
  cyan: 195,
  blue: 260,
  purple: 295,
  magenta: 325,
  pink: 345,
};
const POLYGONS = ['', '', 'line', 'triangle', 'quadrilateral', 'pentagon', 'hexagon'];

/** The everyday name of a computed colour; empty for a transparent one. */
function colourName(colour: string): string {
  const [red = 0, green = 0, blue = 0, alpha = 1] = colour.match(/[\d.]+/g)?.map(Number) ?? [];
  if (!colour.startsWith('rgb') || alpha < 0.2) return '';
  const [high, low] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  if (high - low < 30) return high < 60 ? 'black' : low > 230 ? 'white' : 'grey';
  const angle = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
  const hue = ((angle * 180) / Math.PI + 360) % 360;
  return Object.entries(HUES).find(([, end]) => hue < end)?.[0] ?? 'red';
}

function shapeName(shape: SVGElement): string {
  if (shape instanceof SVGPolygonElement) return POLYGONS[shape.points.length] || 'polygon';
  if (!(shape instanceof SVGRectElement)) return shape.localName.replace('path', 'shape');
  return Math.abs(shape.width.baseVal.value - shape.height.baseVal.value) < 1 ? 'square' : 'rectangle';
}

/** A mark that nothing names, by its colour: "green icon". */
export function inkOf(element: Element): string {
  const style = styleOf(element);
  const shape = element instanceof SVGSVGElement ? styleOf(element.firstElementChild ?? element) : undefined;
  const colour = shape
    ? colourName(shape.fill) || colourName(shape.stroke) || colourName(style.color)
    : appearanceOf(element);
  return colour && `${colour} icon`;
}

/** What a person would call a bare shape or a swatch: "blue triangle", "red". */
export function appearanceOf(element: Element): string {
  const style = styleOf(element);
  if (element instanceof SVGSVGElement) return 'drawing';
  if (element instanceof SVGElement) return `${colourName(style.fill)} ${shapeName(element)}`.trim();
  const isSwatch = element.matches('div, span, li, td, a, button') && !element.firstElementChild;
  return isSwatch ? colourName(style.backgroundColor).replace(/^(white|grey)$/, '') : '';
}
