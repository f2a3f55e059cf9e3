import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { digest } from '../../../util/digest.ts';
import { readText, writeAtomically } from '../../../util/files.ts';
import { refuseNewerFormat } from '../../../util/json-lines.ts';
import type { Scored } from './likeness.ts';
import { linksOf } from './links.ts';
import type { Page, Route } from './route.ts';

const VERSION = 1;
const MAX_LINKS = 2000;

const stored = z.object({
  links: z.array(
    z.object({ name: z.string(), href: z.url(), item: z.array(z.string()).optional(), acts: z.boolean().optional() }),
  ),
});

type KnownLink = z.output<typeof stored>['links'][number];

/** The links that earlier runs saw on a site, so that a later one can go straight to a page that lies deep. */
export class SiteMap {
  private readonly folder: string | undefined;
  private readonly isFrozen: boolean;

  /** With no folder, nothing is kept. */
  constructor(folder: string | undefined, isFrozen: boolean) {
    this.folder = folder;
    this.isFrozen = isFrozen;
  }

  /** The known links, weighed as if they stood on `start`. What they lead to is always looked at afresh. */
  async routesFrom(start: Page, weigh: (page: Page) => Promise<Scored<Route>[]>): Promise<Scored<Route>[]> {
    const hidden = this.read(start.url).map((link) => ({ role: 'link', ...link }));
    return hidden.length > 0 ? weigh({ ...start, survey: { ...start.survey, nodes: [], hidden } }) : [];
  }

  learn(pages: Page[]): void {
    const url = pages[0]?.url;
    const path = url && this.pathOf(url);
    if (!path || this.isFrozen) return;
    const seen = pages
      .filter(({ route }) => !route.query)
      .flatMap(({ survey }) => linksOf(survey))
      .filter(
        ({ href, acts }) => !acts && href.startsWith(new URL(url).origin) && !/nonce|token|sectok|secret/i.test(href),
      )
      .map(({ name, href, item }) => ({ name, href, item: item?.slice(0, 1) }));
    // A link that was seen now replaces all that was known of its address.
    const fresh = new Set(seen.map(({ href }) => href));
    const all = [...seen, ...this.read(url).filter(({ href }) => !fresh.has(href))];
    const links = [...new Map(all.map((link) => [`${link.href} ${link.name}`, link])).values()].slice(0, MAX_LINKS);
    writeAtomically(path, JSON.stringify({ version: VERSION, origin: new URL(url).origin, links }), 0o600);
  }

  private pathOf(url: string): string | undefined {
    return this.folder && join(this.folder, `${digest(new URL(url).origin)}.json`);
  }

  private read(url: string): KnownLink[] {
    const path = this.pathOf(url);
    if (!path || !existsSync(path)) return [];
    let data: { version?: unknown } | undefined;
    try {
      data = JSON.parse(readText(path));
    } catch {
      // It only saves time, and is written anew.
    }
    refuseNewerFormat(path, data?.version, VERSION);
    return stored.safeParse(data).data?.links ?? [];
  }
}
