import type { SurveyForm, SurveyNode } from '../../../core/survey.ts';
import { shorten } from '../../../util/text.ts';
import { choosableOptions, optionText } from './describe.ts';
import { classOf, closest, squeeze, textPieces } from './dom.ts';
import type { Item } from './item.ts';
import { linkActs, linkAround } from './links.ts';
import { latest, look, type Seen, type SeenNode } from './look.ts';
import { givenName, iconName } from './names.ts';
import { itemOf } from './roles.ts';

const MAX_HIDDEN = 400;
const MAX_OPTIONS = 1000;
const MAX_NAME = 120;
const ITEM_TEXTS = 6;
const OPENER_LEVELS = 3;
const PERIPHERY =
  'nav, aside, [role=navigation], [role=banner], [role=complementary], [role=contentinfo], [role=menubar], ' +
  ':is(header, footer):not(:is(main, article, section, dialog, [role=main]) *)';
const ENTRY = 'a[href], button, [role=menuitem], [role=option], [data-value]';
const ERROR_CLASS = /(^|[\s_-])(errors?(list|note)?|invalid-feedback|alert-danger|negative)($|[\s_-])/i;
/** Some sites give every notice a class with "error" in it, and tell the good ones by a second class. */
const SUCCESS_CLASS = /success|updated/i;

type Surveyed = Omit<Seen, 'nodes'> & {
  nodes: (SeenNode & SurveyNode)[];
  /** Here `opener` is a key. */
  hidden: SurveyNode[];
  forms: SurveyForm[];
};

function linkOf(element: Element): Pick<SurveyNode, 'href' | 'acts' | 'sorts'> {
  const link = linkAround(element);
  if (!link) return {};
  const acts = linkActs(link);
  return { href: link.href, ...(acts && { acts }), ...(link.closest('thead, [role=columnheader]') && { sorts: true }) };
}

/** A form's own properties are hidden by fields of the same name, so its attributes are read. */
function describeForm(form: HTMLFormElement): SurveyForm {
  const attribute = (name: string) => Element.prototype.getAttribute.call(form, name);
  const method = attribute('method')?.toUpperCase() === 'POST' ? 'POST' : 'GET';
  const isPlain = method === 'GET' && !form.querySelector('input[type=password]');
  const entries = isPlain ? [...new FormData(form)] : [];
  return {
    method,
    action: URL.parse(attribute('action') || document.URL, document.baseURI)?.href ?? '',
    query: entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'),
  };
}

function columnOf(cell: Element): string {
  const table = cell.closest('table');
  if (!table || !(cell instanceof HTMLTableCellElement)) return '';
  const head = table.tHead?.rows[0] ?? table.rows[0];
  if (!head || head === cell.parentElement || (!table.tHead && head.querySelector('td'))) return '';
  const heading = head.cells[cell.cellIndex];
  return heading ? (textPieces(heading, 3).find((text) => /\p{L}/u.test(text)) ?? '') : '';
}

/** Numbers things in the order in which they are met. */
function numbering<Thing>(): ((thing: Thing) => number) & { all: Map<Thing, number> } {
  const all = new Map<Thing, number>();
  return Object.assign((thing: Thing) => all.get(thing) ?? all.set(thing, all.size).size - 1, { all });
}

function placeOf(element: Element, isControl: boolean): Pick<SurveyNode, 'item' | 'peripheral'> {
  const item = isControl && itemOf(element);
  return {
    ...(item && { item: textPieces(item, ITEM_TEXTS).map((text) => shorten(text, MAX_NAME)) }),
    ...(element.closest(PERIPHERY) && { peripheral: true }),
  };
}

/** The key of the control that a closed menu hangs from. */
function openerOf(entry: Element, keys: Map<Element, number>): number | undefined {
  const menu = closest(
    entry,
    ({ parentElement }) => parentElement?.checkVisibility({ visibilityProperty: true }) ?? true,
  );
  if (!menu || menu === entry || menu.matches('dialog, [role=dialog], .modal')) return undefined;
  const named = menu.id && document.querySelector(`[aria-controls="${CSS.escape(menu.id)}"]`);
  const before = menu.previousElementSibling;
  const around: (Element | null | undefined)[] = [named || null, before, before?.querySelector('a, button')];
  for (let outer = menu.parentElement, up = 0; outer && up < OPENER_LEVELS; outer = outer.parentElement, up++) {
    around.push(outer, outer.querySelector(':scope > summary'));
  }
  return around.map((one) => one && keys.get(one)).find((key) => typeof key === 'number');
}

function hiddenEntries(items: Item[], nodes: SeenNode[]): SurveyNode[] {
  const keys = new Map(items.flatMap(({ element }, at) => (nodes[at]?.key ? [[element, nodes[at].key] as const] : [])));
  const unseen = [...document.querySelectorAll(ENTRY)].filter((entry) => !keys.has(entry));
  return unseen.slice(0, MAX_HIDDEN).flatMap((entry) => {
    const link = linkOf(entry);
    const opener = entry.checkVisibility({ visibilityProperty: true }) ? undefined : openerOf(entry, keys);
    const name = shorten(squeeze(textPieces(entry, 3).join(' ')) || givenName(entry).name || iconName(entry), MAX_NAME);
    if (!name || !(link.href || opener)) return [];
    return { role: link.href ? 'link' : 'menuitem', name, ...link, ...placeOf(entry, true), ...(opener && { opener }) };
  });
}

/** The whole document, with what its markup tells of each node. */
export function survey(): Surveyed {
  const seen = look({ whole: true, keyed: true });
  const [formNumber, tableNumber, rowNumber] = [numbering<HTMLFormElement>(), numbering(), numbering()];
  const nodes = seen.nodes.map((node, index): SeenNode & SurveyNode => {
    const { element, kind, row, cell } = latest.items[index] as Item;
    const source = (element as HTMLLabelElement).control ?? element;
    const form = (source as HTMLInputElement).form ?? source.closest('form');
    const isField = kind === 'control' && source.matches('input, textarea, select');
    const table = row?.closest('table, [role=table], [role=grid]');
    let levels = 4;
    const marked = closest(element, (one) => --levels < 0 || ERROR_CLASS.test(classOf(one)));
    return {
      ...node,
      ...(kind === 'control' && linkOf(element)),
      ...placeOf(element, kind === 'control'),
      ...(form instanceof HTMLFormElement && { form: formNumber(form) }),
      ...(isField && { input: { type: (source as HTMLInputElement).type, name: source.getAttribute('name') ?? '' } }),
      ...(source instanceof HTMLSelectElement && {
        options: choosableOptions(source).slice(0, MAX_OPTIONS).map(optionText).filter(Boolean),
      }),
      ...(table && cell && { cell: { table: tableNumber(table), row: rowNumber(row), column: columnOf(cell) } }),
      ...(kind === 'text' && marked && levels >= 0 && !SUCCESS_CLASS.test(classOf(marked)) && { error: true }),
    };
  });
  const forms = [...formNumber.all.keys()].map(describeForm);
  return { ...seen, nodes, hidden: hiddenEntries(latest.items, seen.nodes), forms };
}
