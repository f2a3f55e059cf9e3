import { addressActs } from '../../../core/request.ts';
import type { Survey, SurveyForm, SurveyNode } from '../../../core/survey.ts';
import type { TaskReading } from '../guide/task-reading.ts';

/** Sites put a one-time token in a link that acts, so that other sites cannot forge it. */
const TOKEN = /nonce|token|csrf|xsrf|sectok|sesskey|^(sid|key|hash|signature)$/i;
const SAVES_SEARCH = /(query|filter|search|view)[ _-]?(name|title)|\bsave/i;
const PAGE_EXTENSION = /^(s?html?|php|aspx?|jsp|cgi|do|pl|py|md)$/i;

/** An address with one of these shows a page as it once was. */
const OLD_VERSION = /^(oldid|rev|revision|diff|version)$/i;

export type Link = SurveyNode & { href: string };

/** An address without its fragment, unless that is a route of the page's own. */
export const pageAddress = (url: string): string => url.replace(/#(?![/!]).*$/, '').replace(/\?$/, '');

const actionsOf = (parameters: URLSearchParams): string[] =>
  [...parameters].flatMap(([name, value]) => (/^(a|act|action|cmd|do|op|mode|task|fn)$/i.test(name) ? value : []));

/** The words of an address that say what it does, as opposed to those that name a record. */
function verbsOf({ pathname, searchParams, hash }: URL): string[] {
  const last = [pathname, hash].map((path) => path.split('/').findLast((part) => /\p{L}/u.test(part)) ?? '');
  return [...actionsOf(searchParams), ...last, ...searchParams.keys()].map((word) =>
    word.replace(/\.\w+$/, '').replace(/([a-z])([A-Z])/g, '$1 $2'),
  );
}

/** Whether following a link may do more than show a page. */
export function acts({ name, href, acts: isMarked }: Link, words: TaskReading): boolean {
  const url = new URL(href);
  const verbs = [...words.lists.deleting, ...words.lists.risky, ...words.lists.switching];
  // "Archived" and "Stars" list things, and a long name is a record's title.
  const isCommand = (text: string) => {
    const all = text
      .toLowerCase()
      .split(/[^\p{L}]+/u)
      .filter(Boolean);
    const starts = [all[0] ?? '', all.slice(0, 2).join('_')];
    return (
      all.length <= 4 && starts.some((word) => verbs.includes(word) || verbs.includes(word.replace(/^(un|de)/, '')))
    );
  };
  return (
    Boolean(isMarked) ||
    addressActs(href) ||
    [...url.searchParams.keys()].some((key) => TOKEN.test(key)) ||
    [name, ...verbsOf(url)].some(isCommand) ||
    // An action's words may run together, as in "markread".
    actionsOf(url.searchParams).some((action) =>
      verbs.some((verb) => verb.length > 3 && action.startsWith(verb) && action.length > verb.length + 3),
    )
  );
}

/** Whether a link leads to a form for a new record, or to one that changes a record. */
export function opensForm(
  { name, href }: Pick<Link, 'name' | 'href'>,
  words: TaskReading,
): 'creating' | 'editing' | undefined {
  const [first = '', ...rest] = name.toLowerCase().split(' ');
  // A noun such as "Reports" leads to a list, and a long name is a record's title.
  const said = rest.length < 4 && !words.lists.administering.includes(first) ? [first] : [];
  const asked = actionsOf(new URL(href).searchParams);
  return (['creating', 'editing'] as const).find((kind) =>
    [...said, ...asked].some((word) => words.lists[kind].includes(word)),
  );
}

/** The links to other pages of the same site, those in closed menus too. */
export function linksOf({ nodes, hidden, location }: Survey): Link[] {
  const here = URL.parse(location);
  return [...nodes, ...hidden].flatMap((node) => {
    const url = URL.parse(node.href ?? '');
    if (!url || !here || url.origin !== here.origin || !url.protocol.startsWith('http')) return [];
    const extension = /\.([a-z]\w{1,4})$/i.exec(url.pathname)?.[1];
    if ([...url.searchParams].some(([key, value]) => OLD_VERSION.test(key) && /^\d+$/.test(value))) return [];
    const href = pageAddress(url.href);
    return href === pageAddress(location) || (extension && !PAGE_EXTENSION.test(extension)) ? [] : [{ ...node, href }];
  });
}

/** Equal for addresses of one kind of page. Parameters only sort and filter, unless one script serves a whole site. */
export function patternOf(href: string): string {
  const { pathname, search, hash } = new URL(href);
  return `${pathname}${/^\/$|\.\w+$/.test(pathname) ? search : ''}${hash}`.replace(/\d+/g, '0');
}

interface SearchBox {
  field: SurveyNode;
  addressFor(text: string): string;
}

/** The page's own search boxes that are sent by GET. */
export function searchBoxesOf(survey: Survey, words: TaskReading): SearchBox[] {
  const boxes = survey.nodes.filter((node) => node.editable && isSearchBox(node, words));
  // A form's further boxes narrow a search, or name one that is to be saved.
  const firsts = boxes.filter((box) => boxes.find(({ form }) => form === box.form) === box);
  return firsts.flatMap((field) => {
    const form: SurveyForm | undefined = survey.forms[field.form ?? -1];
    const key = field.input?.name;
    if (!key || form?.method !== 'GET' || SAVES_SEARCH.test(`${field.name} ${key}`)) return [];
    if (URL.parse(form.action)?.origin !== new URL(survey.location).origin) return [];
    const addressFor = (text: string) => {
      const url = new URL(pageAddress(form.action));
      url.search = String(new URLSearchParams([...form.query.filter(([name]) => name !== key), [key, text]]));
      return url.href;
    };
    return { field, addressFor };
  });
}

export const isSearchBox = ({ role, name, input }: SurveyNode, words: TaskReading): boolean =>
  role === 'searchbox' ||
  words.isOfKind(name.replace(/[^\p{L} ]/gu, ''), 'searching') ||
  words.lists.searching.includes(input?.name ?? '') ||
  /search[_-]?(text|term|for)/i.test(input?.name ?? '');
