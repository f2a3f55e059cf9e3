import { hasState } from '../../../core/screen.ts';
import type { Survey, SurveyNode } from '../../../core/survey.ts';
import { shorten } from '../../../util/text.ts';
import { asksFor } from '../guide/accounts-for.ts';
import { GiveUp } from './give-up.ts';
import type { Goal } from './goal.ts';
import { ranked, type Scored } from './likeness.ts';
import { bestFit, FIT } from './names.ts';
import { describePage, isRecordPage, titleOf } from './page.ts';
import { choose } from './questions.ts';
import { retrace } from './retrace.ts';
import type { Page } from './route.ts';
import { requireUnambiguous, Search } from './search.ts';
import { confirm, press, requireAccepted } from './send.ts';
import type { Proof, Toolkit } from './toolkit.ts';

const MAX_WORDS = 4;
const LIKE = { least: 0.45, undoing: 0.2, sure: 0.9 };
const LEAST_CONFIDENCE = 0.6;

const withoutVerb = (name: string, { task }: Toolkit): string[] => task.stemsOf(name).slice(1);

/** Whether a control is about the goal's record: by the page that it is on, or else by its own row. */
async function isOnRecord(control: SurveyNode, page: Page, goal: Goal, kit: Toolkit): Promise<boolean> {
  if (!page.isInside) return false;
  const inRow = control.cell?.column ? control.item?.filter((text) => /[\p{L}\d]/u.test(text)).slice(0, 1) : undefined;
  if (inRow)
    return (
      goal.name !== undefined &&
      page.kindLikeness >= 0.6 &&
      (await bestFit(goal.name, inRow, goal, kit)) >= FIT.described
    );
  if (!goal.name) return page.depth === 0;
  const twins = [...page.survey.nodes, ...page.survey.hidden].filter(
    ({ name, href }) => name === control.name && href !== control.href,
  );
  // What a menu of the record's page deletes is more often one of its parts, such as a comment.
  const isPartsOwn =
    goal.verb === 'delete' &&
    withoutVerb(control.name, kit).length === 0 &&
    (twins.length > 0 || (!control.id && !control.href) || (page.isAnnex && Boolean(control.item?.[2])));
  return isRecordPage(page) && !isPartsOwn;
}

/** The controls of a page that may do what the goal asks, best first. */
async function candidatesOn(page: Page, survey: Survey, goal: Goal, kit: Toolkit): Promise<Scored<SurveyNode>[]> {
  const { task, likeness } = kit;
  const controls = [...survey.nodes.filter(({ id }) => id), ...survey.hidden].filter(
    (node) =>
      /^(button|link|menuitem)$/.test(node.role) &&
      node.name.split(' ').length <= MAX_WORDS &&
      !hasState(node, 'disabled') &&
      !task.forbids(node.name),
  );
  return ranked(controls, async (control) => {
    const { name } = control;
    const [verb = ''] = name.toLowerCase().split(/\W+/);
    const deletes = task.hasKind(name, 'deleting');
    if (deletes !== (goal.verb === 'delete') || !(await isOnRecord(control, { ...page, survey }, goal, kit))) return 0;
    const object = withoutVerb(name, kit).filter((stem) => !task.hasKind(stem, 'deleting'));
    const fitsObject =
      object.length === 0 ||
      task.sharedWith(name.slice(verb.length))[0] ||
      (await likeness.toKind(goal, name.slice(verb.length))) >= 0.5;
    if (deletes)
      return fitsObject &&
        (object.length === 0 || asksFor(task, name) || task.stemsOf(goal.kind).some((stem) => object.includes(stem)))
        ? 1
        : 0;
    const isCommand =
      control.role !== 'link' || control.acts || task.lists.switching.includes(verb.replace(/^(un|re)/, ''));
    if (!isCommand || !asksFor(task, name)) return 0;
    const isAsked = task.stemsOf(goal.button ?? '')[0] === task.stemsOf(name)[0];
    if (isAsked) return fitsObject ? 1 : 0.8;
    // "Watch" is much like "Unwatch" to an embedding.
    const undoes = (text: string) => /^(un|dis|de(?=act))/i.test(text);
    if (undoes(name) !== undoes(goal.button ?? '') || !task.lists.switching.includes(verb.replace(/^un/, ''))) return 0;
    // A page offers to undo only what is switched on, which narrows it down well.
    const cosine = control.peripheral
      ? 0
      : (await likeness.best(name, [goal.button ?? '', goal.button?.split(' ')[0] ?? ''])) +
        (undoes(name) ? LIKE.undoing : 0);
    return cosine >= LIKE.least ? Math.min(0.7, cosine) : 0;
  });
}

/** Deletes a record, or presses the button on it that the task asks for. */
export async function act(goal: Goal, kit: Toolkit): Promise<Proof> {
  const { driver } = kit;
  const search = new Search(goal, kit);
  const found = await search.best(async (page) => (await candidatesOn(page, page.survey, goal, kit))[0]);
  const lack = goal.verb === 'delete' ? 'a control that deletes it' : `a control like "${goal.button}"`;
  if (!found) throw search.failure(lack);
  const { page } = found;
  requireUnambiguous(page, goal);

  await driver.beginStep();
  const before = await retrace(page, goal, kit);
  const candidates = await candidatesOn(page, before, goal, kit);
  const [best] = candidates;
  const isSaid =
    best &&
    best.score >= LIKE.sure &&
    (goal.verb === 'delete' || kit.task.sharedWith(best.name.split(' ')[0] ?? '')[0]);
  const question = { prompt: 'choose-control', page: before.title, least: LEAST_CONFIDENCE } as const;
  const control = isSaid || !best ? best : await choose(kit, question, candidates.slice(0, 4), ({ name }) => name);
  if (!control || control.name !== best?.name) throw search.failure(lack);

  driver.deeds++;
  driver.takeSent();
  await press(control, kit);
  await confirm(control.name, before, kit);
  const sent = driver.takeSent();
  const after = await driver.survey();
  await driver.announce();
  requireAccepted(sent, before, after);

  // A page that sent nothing keeps its state in itself, and would lose it if it were loaded again.
  const isLocal = sent.length === 0 && after.location === before.location && !control.href;
  const again = isLocal ? after : await driver.peek(page.url);
  const now = again && (await describePage(again, { ...page.route, fit: 0 }, goal, kit));
  const still =
    now &&
    (await candidatesOn({ ...page, fit: goal.verb === 'delete' ? now.fit : page.fit }, again, goal, kit)).some(
      ({ name }) => name === control.name,
    );
  if (!isLocal) await driver.peek(after.location);
  if (still || (!again && goal.verb !== 'delete')) {
    throw new GiveUp(`Pressed "${control.name}", but ${titleOf(before)} does not show that it took effect.`);
  }
  const old = new Set(before.nodes.map(({ name }) => name));
  const news = after.nodes.filter(({ name, id }) => !old.has(name) && !id && kit.task.sharedWith(name)[0]).slice(0, 1);
  const outcome = goal.verb === 'delete' ? `"${goal.name}" is gone` : 'the page no longer offers it';
  return {
    answer: `Pressed "${control.name}" on "${before.title}", and ${outcome}.`,
    seen: news.map(({ name }) => ({ url: after.location, text: shorten(name, 300) })),
  };
}

/** Goes to a page. */
export async function open(goal: Goal, kit: Toolkit): Promise<Proof> {
  const search = new Search(goal, kit);
  const found = await search.best(async (page) => (isRecordPage(page) ? { score: 1 } : undefined));
  if (!found) throw search.failure('it');
  const { title, location } = await retrace(found.page, goal, kit);
  return { answer: `Opened "${title}".`, seen: [{ url: location, text: title }] };
}
