import { isSearch } from '../../../core/is-search.ts';
import type { Survey } from '../../../core/survey.ts';
import { fold } from '../../../util/text.ts';
import { GiveUp } from './give-up.ts';
import { changes, type Goal } from './goal.ts';
import { acts, linksOf, searchBoxesOf } from './links.ts';
import type { Page } from './route.ts';
import type { Toolkit } from './toolkit.ts';

const MAX_PARENTS = 3;

/** A list of records, and whether the goal's must be searched for there. */
interface Start {
  url: string;
  searches: boolean;
}

/** Sites carry a list's filters along in its links, so only the parameters that both addresses have must agree. */
function isSamePlace(one: string, other: string): boolean {
  const [a, b] = [new URL(one), new URL(other)];
  const agree = [...a.searchParams].every(([key, value]) => [value, null].includes(b.searchParams.get(key)));
  return a.origin + a.pathname + a.hash === b.origin + b.pathname + b.hash && agree;
}

const linkTo = ({ route }: Page, survey: Survey | undefined) =>
  survey && linksOf(survey).find(({ id, name, href }) => id && name === route.label && isSamePlace(href, route.url));

function searchBoxOn(survey: Survey, { task }: Toolkit) {
  const [box] = searchBoxesOf(survey, task);
  return box && isSearch(box.field) ? box : undefined;
}

/** The pages that may list a record. A site map knows no way to it, so the folders above its address are tried. */
function listsOf({ route: { from, url } }: Page, goal: Goal, { task }: Toolkit): string[] {
  const list = from?.route.query ? from.route.from : from;
  const { origin, pathname } = new URL(url);
  const parts = pathname.split('/').filter(Boolean);
  const parents = parts
    .slice(1)
    .map((_, at) => `${origin}/${parts.slice(0, -at - 1).join('/')}${pathname.endsWith('/') ? '/' : ''}`)
    .filter((href) => !/\d\/?$/.test(href) && !acts({ role: 'link', name: '', href }, task));
  const isMapped = list?.survey.nodes.length === 0;
  return list && !isMapped ? [list.url] : changes(goal) ? parents.slice(0, MAX_PARENTS) : [];
}

async function startFor(record: Page, name: string, goal: Goal, kit: Toolkit): Promise<Start | undefined> {
  const { from } = record.route;
  const seen = async (url: string) =>
    [from, from?.route.from].find((page) => page?.url === url && page.survey.nodes[0])?.survey ?? kit.driver.peek(url);
  for (const url of listsOf(record, goal, kit)) {
    const list = await seen(url);
    const results = list && searchBoxOn(list, kit)?.addressFor(name);
    // Another record may be on a later page of the list, so a search is the better way.
    if (results && linkTo(record, await seen(results))) return { url, searches: true };
    if (linkTo(record, list)) return { url, searches: false };
  }
  return undefined;
}

async function walk({ url, searches }: Start, name: string, hops: Page[], kit: Toolkit): Promise<Survey | undefined> {
  const { driver } = kit;
  let survey = await driver.goTo(url);
  const box = searches && searchBoxOn(survey, kit);
  if (box) {
    await driver.announce();
    await driver.use('type', box.field, `${name}\n`);
    survey = await driver.survey();
  }
  for (const hop of hops) {
    const link = linkTo(hop, survey);
    if (!link) return undefined;
    await driver.show(link);
    await driver.announce();
    await driver.use('click', link);
    survey = await driver.survey();
  }
  return survey;
}

/**
 * Goes to a page for good. That of a named record is reached as a person would, by searching for the name and clicking
 * it, so that a script that is made from the run takes the name as a parameter and not this record's address.
 */
export async function retrace(page: Page, goal: Goal, kit: Toolkit): Promise<Survey> {
  const { record } = page;
  const { name } = goal;
  const hops = [page];
  while (hops[0] !== record && hops[0]?.route.from) hops.unshift(hops[0].route.from);
  const isNamed = record?.route.from && name && hops[0] === record && fold(record.route.label).includes(fold(name));
  const start =
    isNamed &&
    hops.slice(1).every((hop) => linkTo(hop, hop.route.from?.survey)) &&
    (await startFor(record, name, goal, kit));
  const reached =
    start &&
    (await walk(start, name, hops, kit).catch((error) => {
      if (!(error instanceof GiveUp)) throw error;
    }));
  const isThere = reached && reached.title === page.survey.title && isSamePlace(reached.location, page.url);
  const survey = isThere ? reached : await kit.driver.goTo(page.url);
  await kit.driver.announce();
  return survey;
}
