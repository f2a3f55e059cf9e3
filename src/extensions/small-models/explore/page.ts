import { hasState } from '../../../core/screen.ts';
import type { Survey } from '../../../core/survey.ts';
import type { Goal } from './goal.ts';
import { isSearchBox, type Link, opensForm } from './links.ts';
import { bestFit, FIT, fitOf, isExact, partsOf } from './names.ts';
import type { Page, Route } from './route.ts';
import type { Toolkit } from './toolkit.ts';

const HEADINGS = 3;
const SAME_KIND = 0.5;

function subjectsOf({ title, nodes }: Survey): string[] {
  const headings = nodes.filter(({ role, peripheral, level = 1 }) => role === 'heading' && !peripheral && level <= 4);
  const [first = ''] = title.split(/\s[-|–—·‹»]\s|\s\[/);
  return [...new Set([first, ...headings.slice(0, HEADINGS).map(({ name }) => name)])].filter(Boolean);
}

/** A form that edits a record starts with the field that names it. */
function editedName({ nodes }: Survey, { task }: Toolkit): string[] {
  const first = nodes.find((node) => node.editable && !node.peripheral && !isSearchBox(node, task));
  return first?.value && !hasState(first, 'multiline') && task.hasKind(first.name, 'naming') ? [first.value] : [];
}

/** Whether an address keeps all that tells the record's own address from the list that led to it. */
export function keepsIdentity(url: string, { url: own, route }: Page): boolean {
  const tokensOf = (address = '') => address.replace(/^\w+:\/\/[^/]+/, '').split(/[/?&=#]/);
  const distinct = tokensOf(own).filter((token) => token && !tokensOf(route.from?.url).includes(token));
  const numbers = distinct.filter((token) => /^\d+$/.test(token));
  return (numbers.length > 0 ? numbers : distinct).every((token) => tokensOf(url).includes(token));
}

/**
 * Whether a link leads to a form or the settings of this record. Its address does not tell that alone: a site may
 * carry the record's along in every link.
 */
export async function isToolOf(
  record: Page,
  link: Pick<Link, 'name' | 'href'>,
  goal: Goal,
  { task, likeness }: Toolkit,
): Promise<boolean> {
  const isTool = opensForm(link, task) || task.hasKind(link.name, 'administering', 'replying');
  if (!isTool || !keepsIdentity(link.href, record) || /^admin/i.test(link.name)) return false;
  const { creating, editing, administering, replying } = task.lists;
  const fields = goal.values.map(({ field }) => field);
  const own = task.stemsOf(
    [goal.name, ...fields, ...creating, ...editing, ...administering, ...replying, 'source details'].join(' '),
  );
  const object = (link.name.match(/\p{L}{2,}/gu) ?? [])
    .filter((word) => task.stemsOf(word).some((stem) => !own.includes(stem)))
    .join(' ');
  const isRecordsKind = task
    .stemsOf(object)
    .every((stem) => task.stemsOf(`${record.subjects} ${record.url}`).includes(stem));
  return isRecordsKind || (await likeness.toKind(goal, object)) >= SAME_KIND;
}

/** Whether a sentence of the page speaks of both the thing that is described and its field. */
function mentions({ nodes }: Survey, { verb, name = '', values }: Goal, kit: Toolkit): boolean {
  if (verb !== 'update' || !name || isExact(name, kit)) return false;
  const stems = kit.task.stemsOf(`${name} ${values[0]?.field}`);
  return nodes.some(
    (node) => node.role === 'text' && stems.every((stem) => kit.task.stemsOf(node.name).includes(stem)),
  );
}

/** What was searched for, on a page of results. */
function queryOf({ nodes, location }: Survey, { task }: Toolkit): string | undefined {
  const asked = [...new URL(location).searchParams.values()];
  return nodes.find((node) => node.editable && isSearchBox(node, task) && node.value && asked.includes(node.value))
    ?.value;
}

export async function describePage(survey: Survey, taken: Route, goal: Goal, kit: Toolkit): Promise<Page> {
  const route = { ...taken, query: taken.query ?? (taken.from && queryOf(survey, kit)) };
  const { from, label, query } = route;
  const subjects = subjectsOf(survey);
  const url = survey.location;
  // A page of results repeats what was searched for.
  const own = goal.name && !query ? await bestFit(goal.name, [...subjects, ...editedName(survey, kit)], goal, kit) : 0;
  const shown = [survey.title, ...survey.nodes.map(({ name, value }) => `${name} ${value ?? ''}`)];
  const isConfirmed = route.fit >= FIT.described && (await bestFit(goal.name ?? '', shown, goal, kit)) >= FIT.within;
  const named = Math.max(own, isConfirmed ? route.fit : 0);
  const onlyMentions = named < FIT.described && !query && mentions(survey, goal, kit);
  const fit = onlyMentions ? FIT.described : named;
  const record = from?.record;
  const isAnnex =
    record !== undefined && !route.isItem && !query && (await isToolOf(record, { name: label, href: url }, goal, kit));
  const places = [...partsOf(survey.title), ...subjects, ...new URL(url).pathname.split('/'), label];
  const isInside =
    !goal.inside ||
    (!query && (await bestFit(goal.inside, places, goal, kit)) >= FIT.described) ||
    (from?.isInside === true &&
      ((await fitOf(goal.inside, survey.title, goal, kit)) >= FIT.within ||
        Boolean(query) ||
        route.fit >= FIT.described));
  const kindLikeness = await kit.likeness.toKind(goal, ...subjects.slice(0, 2), label.replace(/\s*\(?\d+\)?$/, ''));
  const page: Page = {
    survey,
    url,
    route,
    subjects,
    isInside,
    depth: from ? from.depth + 1 : 0,
    fit: isInside ? Math.max(fit, isAnnex ? record.fit : 0) : 0,
    isAnnex,
    onlyMentions,
    kindLikeness: query && from ? from.kindLikeness : kindLikeness,
  };
  if (goal.inside && isInside) page.container = from?.container ?? page;
  if (isRecordPage(page)) page.record = isAnnex ? record : page;
  return page;
}

export const isRecordPage = ({ fit }: Page): boolean => fit >= FIT.described;

export const titleOf = ({ title, location }: Survey): string => `"${title}" (${location})`;
