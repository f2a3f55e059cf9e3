import { changes, type Goal } from './goal.ts';
import { ranked, type Scored } from './likeness.ts';
import { acts, type Link, linksOf, opensForm, patternOf, searchBoxesOf } from './links.ts';
import { bestFit, FIT, fitOf, isExact } from './names.ts';
import { isRecordPage, isToolOf, keepsIdentity } from './page.ts';
import type { Page, Route } from './route.ts';
import type { Toolkit } from './toolkit.ts';

/** Embedding a link takes some milliseconds, and a page may have thousands. Those that share the fewest words go. */
const MAX_LINKS = 120;
const KEY_CELLS = 2;
const SAME_KIND = 0.6;

/** A link is promising from about 0.5, and plainly right from 1. */
const PROMISE = {
  annex: 1.5,
  record: 1.2,
  container: 1.1,
  form: 0.6,
  search: 0.45,
  settings: 0.4,
  hit: 0.35,
  onward: 0.3,
  content: 0.12,
  any: 0.01,
};
const OUTSIDE = 0.2;

/** How well a link, or else the row that it stands in, names the record. */
async function recordFit(link: Link, page: Page, goal: Goal, kit: Toolkit): Promise<number> {
  if (!goal.name) return 0;
  const own = await fitOf(goal.name, link.name, goal, kit);
  const isRowsOwn = link.item && (/^#?\d+$/.test(link.name) || kit.task.hasKind(link.name, 'editing', 'going'));
  if (own >= FIT.described || !isRowsOwn) return own;
  // Further along a row stand the names of other records, such as an order's customer.
  const keys = link.item?.filter((text) => /\p{L}/u.test(text) || goal.name === text);
  const fit = await bestFit(goal.name, keys?.slice(0, page.kindLikeness > SAME_KIND ? KEY_CELLS : 1) ?? [], goal, kit);
  return Math.max(own, fit - 0.01);
}

/** What a link to a form promises. Opening one may take a lock or leave a draft, so it must be the goal's own. */
async function promiseOfForm(
  link: Link,
  form: 'creating' | 'editing',
  page: Page,
  goal: Goal,
  kit: Toolkit,
): Promise<number> {
  const { task, likeness } = kit;
  if (!changes(goal) || !page.isInside) return 0;
  if (page.record) {
    if ((link.item?.[2] && link.cell) || !(await isToolOf(page.record, link, goal, kit))) return 0;
    if (goal.verb === 'comment') return task.hasKind(link.name, 'replying') ? PROMISE.annex : 0;
    const ofValue = await likeness.best(link.name, [goal.kind, ...goal.values.map(({ field }) => field)]);
    return form === 'editing' ? PROMISE.annex + 0.1 * ofValue : goal.verb === 'update' ? PROMISE.form + ofValue : 0;
  }
  if (goal.name || (form === 'creating') !== (goal.verb === 'create')) return 0;
  // "Add" says what it adds only by its row or its page.
  const label = link.name.replace(/^\S+\s*(new\b\s*)?/i, '') || link.item?.[0] || page.subjects[0] || '';
  const ofKind = Math.max(await likeness.toKind(goal, label), page.kindLikeness - 0.3);
  const isOwn = goal.isOwn && task.hasKind(link.name, 'own');
  const promise = (0.85 + PROMISE.form) * ofKind + 0.5 * (await likeness.of(kit.text, label));
  // A site may have its own word for the kind, so any form for a new record is worth a look.
  return Math.max(promise, form === 'creating' ? PROMISE.search : 0) + (isOwn ? PROMISE.form : 0);
}

/** How much a link's name has to do with the goal. */
async function likenessOf({ name }: Link, page: Page, goal: Goal, { likeness, text }: Toolkit): Promise<number> {
  const label = name.replace(/\s*\(?\d+\)?$|\s*\[\w\]$/, '');
  const ofKind = await likeness.toKind(goal, label);
  const ofName = await likeness.of(goal.name ?? goal.field ?? goal.values[0]?.field ?? '', label);
  const asked = [goal.field, goal.button, ...goal.values.map(({ field }) => field)].flatMap((words) => words ?? []);
  const ofField = isRecordPage(page) ? await likeness.best(label, asked) : 0;
  return Math.max(0.85 * ofKind, 0.6 * ofName, ofField) + 0.5 * (await likeness.of(text, label));
}

async function promiseOf(
  link: Link,
  fit: number,
  isNew: boolean,
  page: Page,
  goal: Goal,
  kit: Toolkit,
): Promise<number> {
  const { task } = kit;
  const form = opensForm(link, task);
  // A page of results offers to create what it did not find.
  const isOffer = form && (form === 'creating' || (page.route.query && !link.cell));
  const isRecord = fit >= FIT.described && !isOffer;
  // A page that another links to belongs where that link points, so the offer is the last resort.
  if (isOffer && goal.isNew && fit >= FIT.described)
    return /\blink/i.test(task.outsideQuotes) || goal.inside ? 0 : PROMISE.onward;
  const container = page.isInside ? 0 : await fitOf(goal.inside ?? '', link.name, goal, kit);
  if (container >= FIT.described) return PROMISE.container * container + (isRecord ? 0.3 : 0);
  const place = page.isInside ? 0 : -OUTSIDE;
  if (isRecord) return PROMISE.record * fit + 0.2 * page.kindLikeness + place;
  if (form) return promiseOfForm(link, form, page, goal, kit);

  let promise = await likenessOf(link, page, goal, kit);
  if (task.hasKind(link.name, 'administering')) {
    const isAnnex =
      isRecordPage(page) && changes(goal) && goal.verb !== 'comment' && keepsIdentity(link.href, page.record ?? page);
    if (isAnnex && !page.isAnnex) return PROMISE.annex - 0.1;
    promise = Math.max(promise, PROMISE.settings) + (changes(goal) && !goal.name ? 0.1 : -0.1);
  }
  if (goal.isOwn && task.hasKind(link.name, 'own')) promise += PROMISE.settings;
  if (goal.name && task.isOfKind(link.name, 'onward'))
    promise = Math.max(promise, PROMISE.onward * (1 + page.kindLikeness));
  if (isNew && !link.peripheral && link.id) promise += page.route.query ? PROMISE.hit : PROMISE.content;
  // Another record of a list is no way to this one.
  if (link.cell?.column && page.depth > 0 && (goal.name || goal.verb !== 'get')) promise /= 3;
  if (goal.inside && page.isInside && page.container && !keepsIdentity(link.href, page.container)) promise -= OUTSIDE;
  if (isRecordPage(page) && keepsIdentity(link.href, page.record ?? page)) promise += 0.15;
  return Math.max(promise + place, PROMISE.any);
}

/** The whole name first. A description may have a word that the record lacks, so each word is tried too. */
function queriesFor(goal: Goal, kit: Toolkit): string[] {
  const sought = goal.name ?? (goal.verb === 'get' ? goal.field : undefined);
  if (!sought) return [];
  const words = (sought.match(/[\p{L}\p{N}]{3,}/gu) ?? []).filter((word) => kit.task.stemsOf(word)[0]);
  const longest = words.sort((a, b) => b.length - a.length).slice(0, goal.name && isExact(sought, kit) ? 1 : 3);
  return [...new Set([sought, ...longest])];
}

function searchesFrom(page: Page, goal: Goal, kit: Toolkit): Scored<Route>[] {
  if (page.route.query || isRecordPage(page)) return [];
  return searchBoxesOf(page.survey, kit.task).flatMap(({ addressFor }) =>
    queriesFor(goal, kit).map((query, index) => {
      const score = PROMISE.search + 0.5 * page.kindLikeness - 0.1 * index - (page.isInside ? 0 : 0.3);
      return { url: addressFor(query), label: '', from: page, fit: 0, query, score };
    }),
  );
}

/** The ways on from a page, each with how promising it is. None of them acts. */
export async function routesFrom(page: Page, goal: Goal, kit: Toolkit): Promise<Scored<Route>[]> {
  const { task } = kit;
  const met = new Set(page.route.from && linksOf(page.route.from.survey).map(({ href }) => href));
  const merit = (link: Link) => task.sharedWith(`${link.name} ${link.item?.[0] ?? ''}`).length - (link.cell ? 0.5 : 0);
  const links = linksOf(page.survey).filter((link) => !link.sorts && !acts(link, task));
  const chosen = links.sort((a, b) => merit(b) - merit(a)).slice(0, MAX_LINKS);
  const fitted = await ranked(chosen, async (link) => 1 + (await recordFit(link, page, goal, kit)));
  const routes: Scored<Route>[] = [];
  for (const link of fitted) {
    const fit = link.score - 1;
    const isRival = ({ href, score }: Scored<Link>) =>
      href !== link.href &&
      patternOf(href) === patternOf(link.href) &&
      // Two titles that both have every word of a description fit it equally, whatever their embeddings say.
      (Math.abs(score - link.score) < 0.005 || (fit < FIT.part && score - 1 >= FIT.allWords));
    const rivals =
      fit >= FIT.described && link.item ? fitted.filter(isRival).map(({ name, href }) => `"${name}" (${href})`) : [];
    const score = await promiseOf(link, fit, !met.has(link.href), page, goal, kit);
    const isItem = Boolean(link.cell) && (await kit.likeness.toKind(goal, link.name)) < 0.9 && !opensForm(link, task);
    routes.push({ url: link.href, label: link.name, from: page, fit, isItem, rivals, score });
  }
  return [...routes, ...searchesFrom(page, goal, kit)];
}
