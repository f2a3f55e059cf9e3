import { appearanceOf } from './appearance.ts';
import { childrenOf, classOf, hasWords, squeeze, styleOf, textPieces } from './dom.ts';
import { labelledFor } from './editors.ts';

const ICON_CLASS =
  /(?:^|\s)(?:fa|bi|mdi|ion|ti|ri|pi|la|lucide|octicon|codicon|(?:[\w-]*[-_])?(?:glyph)?icon)[-_]+([a-z][\w-]*)/gi;
const ICON_STYLE =
  /^(solid|regular|light|brands|fw|lg|sm|xs|md|xl|spin|only|left-align|white|button|btn|wrapper|container)$/;
const FILLER_WORD =
  /^(btn|button|icon|img|image|ui|js|el|ng|is|has|input|field|form|control|wrapper|container|default|primary|secondary|pull|left|right|flat|xs|sm|md|lg|col|o|txt|active|hide|state|corner|all|widget|label|picker|[a-z]{2}(?<!ok|up|no|go|to|cc|id))$/;
/** The words in an id or a class that say what a control is for. Others mislead more often than they help. */
const KNOWN_WORDS = new Set(
  `add address align all amount attach back background bookmark calendar cancel cart city clear close collapse color
   comment confirm copy date delete dismiss down download edit editor email expand favorite filter forward heart help
   home info like login logout menu message minus more next password pause phone play plus prev previous print quantity
   redo refresh remove reply save search send settings share sort spinner star subject submit toggle trash undo up
   upload username verify zoom`.split(/\s+/),
);
const TOOLTIPS = ['title', 'data-original-title', 'data-bs-original-title', 'data-tooltip', 'data-title', 'alt'];

/** `firstName`, `first_name` and `first-name` as words. Generated names, such as `x7f3a`, give none. */
function wordsOf(identifier: string | null | undefined, keep: (word: string) => boolean = () => true): string {
  const words = (identifier ?? '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^\p{L}\d]+/u);
  const kept = words.filter((word) => /^(\p{L}+\d{0,2}|\d{1,2})$/u.test(word) && keep(word));
  return kept.some((word) => word.length > 1) ? [...new Set(kept)].slice(0, 4).join(' ') : '';
}

const telling = (identifier: string | null): string => wordsOf(identifier, (word) => !FILLER_WORD.test(word));

const fileWords = (address: string | null | undefined): string =>
  !address || address.includes('data:') ? '' : telling(/([^/"]+)\.\w{3,4}(?:[?#"]|$)/.exec(address)?.[1] ?? '');

function labelText(node: Node, control: Element): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node === control || /^(select|textarea|script|style)$/.test(node.localName))
    return '';
  const { display } = styleOf(node);
  if (display === 'none') return '';
  const text = childrenOf(node)
    .map((child) => labelText(child, control))
    .join('');
  return display === 'inline' ? text : ` ${text} `;
}

/** The name that the page's author gave, and the elements that show it. */
export function givenName(element: Element): { name: string; labels: Element[] } {
  for (const given of labelledFor(element).map(givenName)) if (given.name) return given;
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  const referenced = ids.flatMap((id) => root.getElementById?.(id) ?? []);
  const referencedName = squeeze(
    referenced.map((label) => labelText(label, element).trim() || textPieces(label, 4).join(' ')).join(' '),
  );
  if (referencedName) return { name: referencedName, labels: referenced };
  const labels = [...((element as HTMLInputElement).labels ?? [])];
  const name =
    squeeze(element.getAttribute('aria-label')) || squeeze(labels.map((one) => labelText(one, element)).join(' '));
  return { name, labels };
}

export function tooltipOf(element: Element): string {
  for (const attribute of TOOLTIPS) {
    const text = squeeze(element.getAttribute(attribute));
    if (text) return text;
  }
  return '';
}

function iconWords(element: Element): string {
  for (const [, name = ''] of classOf(element).matchAll(ICON_CLASS)) {
    if (!ICON_STYLE.test(name)) return wordsOf(name, (word) => !/^(o|[nsew]{1,2}|\d)$/.test(word));
  }
  if (element.localName === 'use') return telling(element.getAttribute('href')?.replace(/.*#/, '') ?? '');
  if (element.localName.includes('icon')) return wordsOf(element.getAttribute('name') ?? element.getAttribute('icon'));
  return wordsOf(element.getAttribute('data-icon')) || fileWords(element.getAttribute('src'));
}

function drawnWords(element: Element): string {
  const style = styleOf(element);
  const picture = fileWords(style.content) || fileWords(style.backgroundImage);
  const generated = ['::before', '::after'].map(
    (part) => /^"(.*)"$/.exec(getComputedStyle(element, part).content)?.[1],
  );
  const text = squeeze(generated.join(''));
  return picture || (hasWords(text) ? text : '');
}

function partsOf(element: Element, parts: Element[] = []): Element[] {
  parts.push(element);
  for (const child of childrenOf(element)) if (child instanceof Element && parts.length < 8) partsOf(child, parts);
  return parts;
}

export const iconOf = (element: Element): string => partsOf(element).map(iconWords).find(Boolean) ?? '';

/** A name for a control that shows no words: from what screen readers are told, or from its icon. */
export function iconName(element: Element): string {
  const told = partsOf(element).map((part) => squeeze(part.getAttribute('aria-label')) || tooltipOf(part));
  const unseen = textPieces(element, 2).join(' ');
  return (
    told.find(Boolean) ||
    (hasWords(unseen) && unseen.length <= 40 ? unseen : '') ||
    iconOf(element) ||
    drawnWords(element)
  );
}

/** The last resort: what the page's code calls the element, where that would mean something to a person. */
export function codeName(element: Element): string {
  const data = [...element.attributes].find(({ name }) => /^data-(action|value|name|label|colou?r)$/.test(name));
  const known = (one: Element | null): string => {
    const code = one ? `${one.id} ${classOf(one)} ${one.getAttribute('data-testid') ?? ''}` : '';
    // Alone, "all" comes from a style, such as rounding all corners.
    return wordsOf(code, (word) => KNOWN_WORDS.has(word)).replace(/^all$/, '');
  };
  const parent = element.parentElement;
  return (
    wordsOf(element.getAttribute('name'), (word) => /[aeiou]/.test(word) && !FILLER_WORD.test(word)) ||
    wordsOf(data?.value) ||
    known(element) ||
    known(parent && parent.childElementCount <= 2 ? parent : null) ||
    fileWords(element.getAttribute('href')) ||
    appearanceOf(element)
  );
}
