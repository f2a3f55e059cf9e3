import type { Paging } from '../../../core/surface.ts';
import { classOf, closest, encloses, parentOf, renderedText, squeeze, styleOf, textPieces } from './dom.ts';
import { tooltipOf } from './names.ts';
import { isTable } from './table-rows.ts';
import { shownChildren, textOf } from './table-text.ts';

const CONTROL = 'a, button, [role=button], [role=link], input[type=submit], input[type=button], input[type=image]';
const NEXT_WORDS = [
  'next|older|(load|show) more|weiter|nächste|suivante?|siguiente|successiva|avanti|pr[oó]xim[ao]|seguinte|volgende',
  'nästa|neste|næste|następna|další|далее|впер[её]д|следующая|次へ|次のページ|下一[页頁]|다음',
].join('|');
const NEXT = new RegExp(
  `^(go to (the )?)?(p[aá]g(e|ina) )?(${NEXT_WORDS})( (page|seite|p[aá]gina|страница|posts|entries|results|\\d+))?$`,
  'u',
);
/** "Page 2 of 5" and "11–20 of 57". */
const POSITION =
  /(?:page|seite|p[aá]gina|страница|\d\s*(?:[-–]|to|bis|à))\s*(\d[\d,.]*)\s+(?:of|von|de|sur|di|van|из)\s+(\d[\d,.]*)/iu;
const MAX_PAGE_DIGITS = 5;

const wordsIn = (name: string): string => squeeze(name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' '));

const namesOf = (control: Element): string[] =>
  [textOf(control), control.ariaLabel ?? '', tooltipOf(control), ...textPieces(control, 3)]
    .map(squeeze)
    .filter(Boolean);

function isOff(control: Element): boolean {
  const saysSo = (one: Element | null) =>
    one !== null && (one.matches(':disabled, [aria-disabled=true]') || /(^|[\s_-])disabled($|\s)/i.test(classOf(one)));
  const { pointerEvents, cursor } = styleOf(control);
  const isBare = control.matches('a:not([href], [role], [tabindex], [onclick])') && cursor !== 'pointer';
  const address =
    control instanceof HTMLAnchorElement && !/^#?$/.test(control.getAttribute('href') ?? '') && control.href;
  return (
    saysSo(control) || saysSo(parentOf(control)) || pointerEvents === 'none' || isBare || address === location.href
  );
}

/** What stands around the rows in `scope`, up to the next table, whose pager is its own. */
function around(scope: Element, holder: Element, rows: Set<Element>): Element[] {
  let found: Element[] = [];
  let place: 'before' | 'after another' | 'after' | 'beyond' = 'before';
  const visit = (element: Element): void => {
    if (element === holder) place = 'after';
    if (rows.has(element) || place === 'beyond') return;
    if (isTable(element) && element.querySelector('th') && !encloses(element, holder)) {
      if (place !== 'after') found = [];
      place = place === 'after' ? 'beyond' : 'after another';
      return;
    }
    if (place !== 'after another') found.push(element);
    for (const child of shownChildren(element)) visit(child);
  };
  visit(scope);
  return found;
}

/** `null` if the current page has the highest number, and `undefined` if there are no numbers. */
type NextNumber = Element | null | undefined | 'unclear';

/** In a row of page numbers: the one after the current one. */
function nextNumber(elements: Element[]): NextNumber {
  const numbers = elements.flatMap((element) => {
    const own = [...element.childNodes].flatMap((node) => (node instanceof Text ? node.data.trim() : [])).join('');
    if (!/^\d+$/.test(own) || own.length > MAX_PAGE_DIGITS) return [];
    const control = closest(element, (one) => one.matches(CONTROL));
    return [{ number: Number(own), element: control ?? element, isLive: control !== undefined && !isOff(control) }];
  });
  const at = numbers.findIndex((one, at) => {
    const next = numbers[at + 1];
    return next?.number === one.number + 1 && (one.isLive || next.isLive);
  });
  const [first, second] = [numbers[at]?.element, numbers[at + 1]?.element];
  const pager = first && second && closest(first, (one) => encloses(one, second));
  if (!pager) return undefined;
  const pages = numbers.filter(({ element }) => encloses(pager, element));
  const marksOf = ({ element }: { element: Element }) => `${classOf(element)} ${classOf(parentOf(element) ?? element)}`;
  const looks = pages.map(({ element }) =>
    ['color', 'background-color', 'font-weight'].map((name) => styleOf(element).getPropertyValue(name)).join(),
  );
  const ways = [
    pages.filter(({ element }) => element.closest('[aria-current]:not([aria-current=false])')),
    pages.filter((page) => /(^|[\s_-])(active|current|selected)($|\s)/i.test(marksOf(page))),
    pages.filter(({ isLive }) => !isLive),
    pages.filter((_, at) => looks.indexOf(looks[at] ?? '') === looks.lastIndexOf(looks[at] ?? '')),
  ];
  const [current] = ways.find(({ length }) => length === 1) ?? [];
  if (!current) return 'unclear';
  const next = pages.find(({ number, isLive }) => number === current.number + 1 && isLive)?.element;
  if (next || pages.some(({ number }) => number > current.number)) return next ?? 'unclear';
  const later = elements.slice(elements.indexOf(current.element)).filter((one) => encloses(pager, one));
  return later.find((one) => one.matches(CONTROL) && /^(…|\.\.\.)$/.test(textOf(one)) && !isOff(one)) ?? null;
}

/** Whether the text around the rows says that more follow. */
function positionIn(elements: Element[], holder: Element): boolean | undefined {
  const outside = new Set(elements.filter((element) => !encloses(element, holder)));
  const texts = [...outside].filter((element) => !outside.has(parentOf(element) ?? holder)).map(renderedText);
  const [, reached, all] = POSITION.exec(texts.join('\n')) ?? [];
  const count = (text: string) => Number(text.replace(/\D/g, ''));
  return reached && all ? count(reached) < count(all) : undefined;
}

function nextIn(elements: Element[], names: typeof namesOf, number: NextNumber, name: string | undefined) {
  const controls = elements.filter((element) => element.matches(CONTROL));
  const named = (fits: (name: string) => boolean) => controls.filter((control) => names(control).some(fits));
  if (name !== undefined)
    return named((one) => one === name || (wordsIn(one) !== '' && wordsIn(one) === wordsIn(name)));
  const ways = [
    controls.filter((control) => control.matches('[rel~=next]')),
    named((one) => NEXT.test(wordsIn(one))),
    number instanceof Element ? [number] : [],
    named((one) => /^[›>→▶▸❯]$/.test(one)),
    // This may lead to the last page, so it counts only where no number does.
    !number ? named((one) => /^(»|>>)$/.test(one)) : [],
  ];
  return ways.find(({ length }) => length > 0) ?? [];
}

const posts = (control: Element): boolean =>
  control.matches('button, input') &&
  (control as HTMLButtonElement).type !== 'button' &&
  (control as HTMLButtonElement).form?.method === 'post';

/** The nearest control that leads to the rows after these, and what the page says of their number. */
export function findPager(holder: Element, rows: Element[], name?: string): Omit<Paging, 'id'> & { next?: Element } {
  const own = new Set(rows.filter((row) => row.parentElement?.localName !== 'thead'));
  const known = new Map<Element, string[]>();
  const names = (control: Element) => known.get(control) ?? known.set(control, namesOf(control)).get(control) ?? [];
  let more: boolean | undefined;
  for (let scope: Element | null = holder; scope; scope = parentOf(scope)) {
    const elements = around(scope, holder, own);
    const [number, position] = [nextNumber(elements), positionIn(elements, holder)];
    const found = nextIn(elements, names, number, name);
    const next = found.find((control) => !isOff(control));
    // It may as well be the next step of a form, so it is pressed only by name, or if the page says that rows follow.
    if (next && posts(next) && name === undefined && !position) return { more: position ?? true };
    // A pager may show only some of its numbers, so the highest one proves nothing.
    if (next) return { next, more: position ?? (number instanceof Element || undefined), seemsLast: number === null };
    if (found.length > 0) return { more: position ?? false };
    more = position ?? (number ? true : undefined);
    if (number !== undefined) break;
  }
  // The control may have been renamed.
  return { more: more ?? (name !== undefined && findPager(holder, rows).next ? true : undefined) };
}
