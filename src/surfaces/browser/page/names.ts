import { shorten } from '../../../util/text.ts';
import { appearanceOf, inkOf } from './appearance.ts';
import { childrenOf, classOf, hasWords, isRendered, squeeze, styleOf, textPieces } from './dom.ts';
import { editorName } from './editors.ts';
import { isVisibleSize } from './geometry.ts';

const ICON_CLASS =
  /(?:^|\s)(?:fa|bi|mdi|ion|ti|ri|pi|la|lucide|octicon|codicon|(?:[\w-]*[-_])?(?:glyph)?icon|[a-z]+icons)[-_]+([a-z][\w-]*)/gi;
const MAX_ICON_MEANING = 40;
const ICON_STYLE =
  /^(solid|regular|light|brands|fw|lg|sm|xs|md|xl|spin|only|left-align|white|button|btn|wrapper|container)$/;
const FILLER_WORD =
  /^(btn|button|icon|img|image|ui|js|el|ng|is|has|input|field|form|control|wrapper|container|default|primary|secondary|pull|left|right|flat|xs|sm|md|lg|col|o|txt|active|hide|state|corner|all|widget|label|picker|[a-z]{2}(?<!ok|up|no|go|to|cc|id))$/;
/** The words in an id or a class that say what a control is for. Others mislead more often than they help. */
const KNOWN_WORDS = new Set(
  `add address align all amount attach back background bookmark calendar cancel cart city clear close collapse collapser color
   comment confirm copy date delete dismiss down download edit editor email expand favorite filter forward heart help
   home info like login logout menu message minus more next password pause phone play plus prev previous print quantity
   redo refresh remove reply save search send settings share sort spinner star subject submit toggle trash undo up
   upload username verify zoom`.split(/\s+/),
);
const TOOLTIPS = [
  'title',
  'data-original-title',
  'data-bs-original-title',
  'data-tooltip',
  'data-tooltip-content',
  'data-title',
  'alt',
];
const CHORD = String.raw`(?:(?:ctrl|control|alt|shift|cmd|command|meta|option|strg)\s?[+-]\s?|[⌘⌥⇧⌃]\s?\+?)+(?:\w{1,10}|[^\s\w])`;
const BRACKETED_CHORD = new RegExp(String.raw`\s*[[(]${CHORD}[\])]$`, 'i');
const FINAL_CHORD = new RegExp(String.raw`\s+${CHORD}$`, 'i');

/** Alone, these are a shortcut only in an element of their own. */
const LONE_KEY = /^(F\d\d?|Del(ete)?|Ins(ert)?|Esc(ape)?|Enter|Backspace)$/;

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
  if (!isRendered(node)) return '';
  const { display } = styleOf(node);
  const text = childrenOf(node)
    .map((child) => labelText(child, control))
    .join('');
  return display === 'inline' ? text : ` ${text} `;
}

/** A custom element's own `labels` can be seen only by the page's scripts. */
function labelsOf(element: Element, root: Document | ShadowRoot): Element[] {
  const isCustom = element.id && element.localName.includes('-');
  const pointing = () => (isCustom ? root.querySelectorAll(`label[for="${CSS.escape(element.id)}"]`) : []);
  return [...((element as HTMLInputElement).labels ?? pointing())];
}

/** The labelled list that a library has hidden, to draw this one right after it. */
function replacedList(element: Element): Element | undefined {
  if (element.role !== 'combobox' || element.matches('input, select')) return undefined;
  const list = element.closest('select + *')?.previousElementSibling as HTMLSelectElement | undefined;
  const drawn = list?.nextElementSibling?.querySelectorAll('[role=combobox]').length ?? 0;
  return list?.labels.length && drawn <= 1 && !isVisibleSize(list.getBoundingClientRect()) ? list : undefined;
}

/** The name that the page's author gave, and the elements that show it. */
export function givenName(element: Element): { name: string; labels: Element[] } {
  const borrowed = editorName(element, (field) => givenName(field).name);
  if (borrowed) return { name: borrowed, labels: [] };
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = element.getAttribute('aria-labelledby')?.split(/\s+/) ?? [];
  const replaced = replacedList(element);
  const referenced = ids
    .flatMap((id) => root.getElementById?.(id) ?? [])
    // What such a list shows is its value, which would make a new name of every choice.
    .filter((label) => !(replaced && element.contains(label)));
  const referencedName = squeeze(
    referenced
      .map(
        (label) =>
          (label !== element && label.ariaLabel) || labelText(label, element).trim() || textPieces(label, 4).join(' '),
      )
      .join(' '),
  );
  if (referencedName) return { name: referencedName, labels: referenced };
  const labels = labelsOf(replaced ?? element, root);
  const name =
    squeeze(element.getAttribute('aria-label')) || squeeze(labels.map((one) => labelText(one, element)).join(' '));
  return { name, labels };
}

/** The label of the nearest box that has one, where this is the only field in it. */
export function boxLabel(field: Element): string {
  const box = field.parentElement?.closest('[aria-label]');
  const isOwn = box?.querySelectorAll('input, textarea, [contenteditable]:not([contenteditable=false])').length === 1;
  return isOwn ? squeeze(box.ariaLabel) : '';
}

export function tooltipOf(element: Element): string {
  for (const attribute of TOOLTIPS) {
    const text = squeeze(element.getAttribute(attribute));
    if (text) return text;
  }
  return '';
}

/** Some tooltip libraries copy the tooltip into the element's label. */
export const isTooltip = (element: Element, name: string): boolean =>
  TOOLTIPS.some((attribute) => squeeze(element.getAttribute(attribute)) === name);

/** A name without the keys that work its control: "Edit [alt-e]", "Bold (Ctrl+B)". */
export function withoutShortcut(name: string, element: Element, role: string): string {
  const isInMenu = role.startsWith('menuitem') || role === 'option';
  if (!isInMenu && !/[\])]$|[⌘⌥⇧⌃]|\+/.test(name)) return name;
  let bare = name.replace(BRACKETED_CHORD, '');
  if (isInMenu || element.querySelector('kbd')) bare = bare.replace(FINAL_CHORD, '');
  const hint = isInMenu && element.querySelector('kbd, [class*=shortcut i], [class*=accel i], [class*=keybinding i]');
  const key = squeeze(hint ? hint.textContent : '');
  if (LONE_KEY.test(key) && bare.endsWith(key)) bare = bare.slice(0, -key.length).trim();
  if (element.hasAttribute('accesskey')) bare = bare.replace(/\s*\[.\]$/, '');
  return bare || name;
}

function iconWords(element: Element): string {
  for (const [, name = ''] of classOf(element).matchAll(ICON_CLASS)) {
    if (!ICON_STYLE.test(name)) return wordsOf(name, (word) => !/^(o|[nsew]{1,2}|\d)$/.test(word));
  }
  if (element.localName === 'use') return telling(element.getAttribute('href')?.replace(/.*#/, '') ?? '');
  if (element.localName.includes('icon')) return wordsOf(element.getAttribute('name') ?? element.getAttribute('icon'));
  return wordsOf(element.getAttribute('data-icon')?.replace(/.*:/, '')) || fileWords(element.getAttribute('src'));
}

/** What a style writes before and after the element. */
const generatedText = (element: Element): string =>
  squeeze(
    ['::before', '::after'].map((part) => /^"(.*)"$/.exec(getComputedStyle(element, part).content)?.[1]).join(''),
  );

function drawnWords(element: Element): string {
  const style = styleOf(element);
  const text = generatedText(element);
  return fileWords(style.content) || fileWords(style.backgroundImage) || (hasWords(text) ? text : '');
}

/** The element and its first descendants, without those of a closed menu. */
function partsOf(element: Element, parts: Element[] = []): Element[] {
  parts.push(element);
  for (const child of childrenOf(element)) {
    if (child instanceof Element && parts.length < 8 && isRendered(child)) partsOf(child, parts);
  }
  return parts;
}

export const iconOf = (element: Element): string => partsOf(element).map(iconWords).find(Boolean) ?? '';

/** A name for a control that shows no words: from what screen readers are told, or from its icon. */
export function iconName(element: Element): string {
  const told = partsOf(element).map((part) => squeeze(part.getAttribute('aria-label')) || tooltipOf(part));
  const unseen = textPieces(element, 2, isRendered).join(' ');
  return (
    told.find(Boolean) ||
    (hasWords(unseen) && unseen.length <= 40 ? unseen : '') ||
    iconOf(element) ||
    drawnWords(element) ||
    // An icon may show only under the pointer.
    iconWords(element.firstElementChild ?? element)
  );
}

/** What a cell says that shows no text, by the icon in it. */
export function iconMeaning(cell: Element): string {
  const isIcon = (part: Element) =>
    part.checkVisibility({ opacityProperty: true }) &&
    !part.matches('br, input, select, textarea, button') &&
    isVisibleSize(part.getBoundingClientRect());
  const parts = partsOf(cell).slice(1).filter(isIcon);
  const first = (tell: (part: Element) => string) => parts.map(tell).find(Boolean);
  if (parts.length === 0) return '';
  const isForReaders = (part: Element) =>
    styleOf(part).position === 'absolute' && !isVisibleSize(part.getBoundingClientRect()) && !part.closest('a, button');
  const spoken = partsOf(cell).find((part) => part instanceof SVGTitleElement || isForReaders(part));
  return shorten(
    first((part) => squeeze(part.getAttribute('aria-label')) || tooltipOf(part)) ||
      squeeze(cell.getAttribute('aria-label') ?? cell.getAttribute('title')) ||
      (spoken && textPieces(spoken, 1, isRendered)[0]) ||
      first(
        (part) =>
          iconWords(part) || ([...classOf(part).matchAll(ICON_CLASS)].some(([, name]) => name === 'x') ? 'x' : ''),
      ) ||
      first((part) => drawnWords(part) || generatedText(part)) ||
      first((part) => (part.textContent?.trim() ? '' : inkOf(part))) ||
      '',
    MAX_ICON_MEANING,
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
