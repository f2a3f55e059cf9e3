import { plural } from '../../../util/text.ts';
import { GiveUp, NotFound } from './give-up.ts';
import type { Goal } from './goal.ts';
import type { Scored } from './likeness.ts';
import { pageAddress, patternOf } from './links.ts';
import { FIT } from './names.ts';
import { describePage, isRecordPage, titleOf } from './page.ts';
import type { Page, Route } from './route.ts';
import { routesFrom } from './routes.ts';
import type { Toolkit } from './toolkit.ts';

const MAX_PAGES = 30;
/** With something found that would do, only this many more pages are tried for something better. */
const PATIENCE = 5;
const LEAST_WORTH = -0.1;
const COST = { depth: 0.04, samePattern: 0.2, sameLabel: 0.5, sameQuery: 0.15 };

/** What a page offers for a goal. From a score of 1 the search ends at once. */
export type Judge<Find> = (page: Page) => Promise<Scored<Find> | undefined>;

/** A best-first search of a site for the page where a goal can be met. It only loads pages. */
export class Search {
  readonly pages: Page[] = [];
  private readonly frontier = new Map<string, Scored<Route>>();
  private readonly tried = new Set<string>();
  private readonly goal: Goal;
  private readonly kit: Toolkit;

  constructor(goal: Goal, kit: Toolkit) {
    this.goal = goal;
    this.kit = kit;
  }

  async best<Find>(judge: Judge<Find>): Promise<(Scored<Find> & { page: Page }) | undefined> {
    const { goal, kit } = this;
    await kit.driver.beginStep();
    const start = await kit.driver.survey();
    let page: Page | undefined = await describePage(start, { url: start.location, label: '', fit: 0 }, goal, kit);
    let best: (Scored<Find> & { page: Page }) | undefined;
    for (let left = MAX_PAGES; page; page = --left > 0 ? await this.next() : undefined) {
      this.pages.push(page);
      this.tried.add(pageAddress(page.url));
      const found = await judge(page);
      if (found && found.score > (best?.score ?? 0)) {
        best = { ...found, page };
        left = Math.min(left, PATIENCE + 1);
      }
      if (best && best.score >= 1) break;
      this.add(await routesFrom(page, goal, kit));
      if (this.pages.length === 1)
        this.add(await kit.siteMap.routesFrom(page, (known) => routesFrom(known, goal, kit)));
    }
    kit.siteMap.learn(this.pages);
    return best;
  }

  /** Says what was looked for and where, for when nothing was found. `lack` is what the record's page did not have. */
  failure(lack: string): GiveUp {
    const { name, inside } = this.goal;
    const queries = [...new Set(this.pages.flatMap(({ route }) => route.query ?? []))].map((query) => `"${query}"`);
    const where = `Looked at ${plural(this.pages.length, 'page')}${queries[0] ? `, and searched the site for ${queries.join(', ')}` : ''}.`;
    const record = this.pages.find(isRecordPage);
    if (record)
      return new NotFound(`Found ${titleOf(record.survey)}, but could not find ${lack} there. ${where}`, true);
    const place = inside ? ` in "${inside}"` : '';
    if (!name) return new NotFound(`Could not find ${lack}${place}. ${where}`);
    const [near] = [...this.frontier.values(), ...this.pages.map(({ route }) => route)]
      .filter(({ fit }) => fit > 0)
      .sort((a, b) => b.fit - a.fit);
    return new NotFound(`Could not find "${name}"${place}. ${where}${near ? ` The nearest was "${near.label}".` : ''}`);
  }

  private add(routes: Scored<Route>[]): void {
    for (const route of routes) {
      if (!this.tried.has(route.url) && route.score > (this.frontier.get(route.url)?.score ?? 0))
        this.frontier.set(route.url, route);
    }
  }

  private async next(): Promise<Page | undefined> {
    const { goal, kit } = this;
    const patterns = this.pages.flatMap(({ url, route }) => (route.query ? [] : patternOf(url)));
    const searchOf = ({ url, query }: Route) => `${new URL(url).pathname} ${query}`;
    const searched = this.pages.flatMap(({ route }) => (route.query ? searchOf(route) : []));
    const worth = (route: Scored<Route>) => {
      const { url, score, from, fit, query, label } = route;
      if (query && searched.includes(searchOf(route))) return -Infinity;
      const isOnward = kit.task.isOfKind(label, 'onward');
      const alike = fit >= FIT.described || query ? 0 : patterns.filter((pattern) => pattern === patternOf(url)).length;
      // A site's frame has the same links on every page, though their addresses may differ.
      const isRepeat = score < 1 && !isOnward && label !== '' && this.pages.some((page) => page.route.label === label);
      // A page of results links to many variants of itself.
      const values = [...new URL(url).searchParams.values()];
      const variants = query ? 0 : this.pages.filter((page) => values.includes(page.route.query ?? '\0')).length;
      return (
        score -
        (fit >= FIT.described ? 0 : COST.sameQuery * variants) -
        COST.depth * (from?.depth ?? 0) -
        (isOnward ? COST.depth : COST.samePattern) * alike -
        (isRepeat ? COST.sameLabel : 0)
      );
    };
    const queue = [...this.frontier.values()]
      .map((route) => ({ route, worth: worth(route) }))
      .sort((a, b) => b.worth - a.worth);
    for (const { route } of queue.filter((entry) => entry.worth >= LEAST_WORTH).slice(0, PATIENCE)) {
      this.frontier.delete(route.url);
      this.tried.add(route.url);
      const survey = await kit.driver.peek(route.url);
      if (survey) return describePage(survey, route, goal, kit);
    }
    return undefined;
  }
}

/** Refuses to change a record that another on its list could be taken for. */
export function requireUnambiguous(page: Page, goal: Goal): void {
  const rivals = page.record?.route.rivals ?? [];
  if (rivals.length > 0) {
    throw new GiveUp(
      `"${goal.name}" fits more than one: ${titleOf(page.survey)} and ${rivals.slice(0, 3).join(', ')}. Say which is meant.`,
    );
  }
}
