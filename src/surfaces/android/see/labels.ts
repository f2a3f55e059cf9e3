import { abreast, bottomOf, overlap } from '../../../core/geometry.ts';
import { ancestors, subtree, type View } from './parse-dump.ts';
import { hasLabel, isContainer, isField, standsAlone } from './roles.ts';

/** How many ancestors up a label is looked for. */
const REACH = 3;
const MAX_CAPTION_LENGTH = 60;

const words = (text: string): string => ` ${text.replace(/[\s,.:;]+/g, ' ').trim()} `;

/** Joins the parts of a name, without those that another part repeats. */
export function joinLabels(labels: string[]): string {
  const parts = [...new Set(labels.map((label) => label.trim()))].filter(Boolean);
  const repeats = (whole: string, part: string) => whole.includes(part) && words(whole).includes(words(part));
  return parts
    .filter((part) => !parts.some((other) => other !== part && repeats(other, part)))
    .reduce((name, part) => (name ? `${name}${/[.,:!?]$/.test(name) ? '' : ','} ${part}` : part), '');
}

/** What the view itself says. A description's lines are separate labels, as Flutter writes them. */
export function ownLabels(view: View): string[] {
  const described = view.description.split('\n');
  return isField(view) ? [...described, view.hint ?? ''] : [view.text, ...described];
}

/** The labelled views inside a control that belong to no control further in. */
export const innerLabels = (view: View): View[] =>
  [...subtree(view, (child) => !standsAlone(child))].slice(1).filter(hasLabel);

/** `com.shop:id/addToCart_button` as `add to cart button`. */
export const resourceWords = (view: View): string =>
  view.resourceId
    .replace(/^.*\//, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_\W]+/g, ' ')
    .trim()
    .toLowerCase();

/** The texts that `fit`, from the nearest ancestor that has any. */
function nearbyTexts(view: View, fit: (text: View) => boolean): View[] {
  for (const above of [...ancestors(view)].slice(0, REACH)) {
    const texts = [...subtree(above, (child) => child !== view && !standsAlone(child))].filter(
      (text) => text !== above && hasLabel(text) && fit(text),
    );
    if (texts.length || standsAlone(above) || isContainer(above)) return texts;
  }
  return [];
}

/** The texts on the same row, such as the title and summary of a switch. */
export const textsBeside = (view: View): View[] => nearbyTexts(view, (text) => abreast(text.bounds, view.bounds));

/** The short text just above a field. */
export function captionAbove(field: View): View[] {
  const { bounds } = field;
  const close = (text: View) =>
    Math.abs(bounds.y - bottomOf(text.bounds)) <= Math.min(bounds.height, text.bounds.height) / 2;
  return nearbyTexts(
    field,
    (text) => close(text) && overlap(text.bounds, bounds).width > 0 && text.text.length <= MAX_CAPTION_LENGTH,
  ).slice(-1);
}
