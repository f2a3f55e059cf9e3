import { hasState } from '../../../core/screen.ts';
import type { Survey, SurveyNode } from '../../../core/survey.ts';
import { editInText } from './edit-in-text.ts';
import { requireComplete, sendForm } from './fill.ts';
import { type Form, formsOf, isEmpty, isText, senderOf } from './forms.ts';
import { GiveUp } from './give-up.ts';
import type { Goal } from './goal.ts';
import type { Scored } from './likeness.ts';
import { pageAddress } from './links.ts';
import { choiceOfKind, type Entry, furtherEntries, MATCH, type Match, matchFields } from './match-fields.ts';
import { isRecordPage, keepsIdentity, titleOf } from './page.ts';
import { choose } from './questions.ts';
import { retrace } from './retrace.ts';
import type { Page } from './route.ts';
import { requireUnambiguous, Search } from './search.ts';
import { press } from './send.ts';
import type { Proof, Toolkit } from './toolkit.ts';

const LEAST_RELEVANCE = 0.5;
const LEAST_CONFIDENCE = 0.5;
const OPENER_SCORE = 0.3;

type Plan = Match & { form: Form; shows?: string };

/** Whether a form makes a new record, as opposed to changing one. */
function isForNew(form: Form, sender: string, page: Page, { task }: Toolkit): boolean {
  const [first] = form.fields.filter(isText);
  const saysSo = [sender, form.heading, page.subjects[0] ?? '', page.route.label].some((text) =>
    task.isOfKind(text, 'creating'),
  );
  return first !== undefined && isEmpty(first) && saysSo;
}

/** How surely a form is about what the goal is about: 0 if it is not. */
async function relevanceOf(form: Form, sender: string, page: Page, goal: Goal, kit: Toolkit): Promise<number> {
  const isNew = isForNew(form, sender, page, kit);
  if (!page.isInside || form.method === 'GET' || page.route.query) return 0;
  if (goal.verb === 'comment') {
    const labels = [sender, form.heading, ...form.fields.map(({ name, input }) => `${name} ${input?.name ?? ''}`)];
    return isRecordPage(page) && !page.isAnnex && labels.some((text) => kit.task.hasKind(text, 'replying'))
      ? page.fit
      : 0;
  }
  if (goal.name)
    return isRecordPage(page) &&
      (!isNew ||
        form.fields.filter(isText).every((field) => hasState(field, 'multiline') || !hasState(field, 'required')))
      ? page.fit
      : 0;
  const own = [sender, form.heading, page.subjects[0] ?? '', page.route.label];
  const withoutVerb = (text: string) =>
    text.replace(/^\S+ (new )?/i, (verb) => (kit.task.hasKind(verb, 'creating', 'editing') ? '' : verb));
  const ofKind = await kit.likeness.toKind(goal, ...own.map(withoutVerb));
  if (goal.verb === 'create') {
    const isNamed = own.some((text) => kit.task.sharedWith(withoutVerb(text)).length > 0);
    const isBlank = form.fields.filter(isText).slice(0, 1).every(isEmpty);
    return isNew || (page.depth === 0 && isNamed && isBlank)
      ? Math.max(ofKind, isNamed || choiceOfKind(form, goal, kit) ? 0.7 : 0)
      : 0;
  }
  // With no record named, it is the user's own or the site's: never one from a list.
  const { isItem, from } = page.route;
  if (isNew || isItem || (from?.route.isItem && keepsIdentity(page.url, from))) return 0;
  const isUsersOwn = own.some((text) => kit.task.hasKind(text, 'own'));
  if (goal.isOwn) return isUsersOwn ? 1 : 0;
  if (isUsersOwn && !kit.task.hasKind(kit.task.outsideQuotes, 'own') && !/\bI\b/.test(kit.text)) return 0;
  // A form of settings shows what they are now. One that is all blank does something else.
  if (form.fields.every((field) => isText(field) && isEmpty(field))) return 0;
  return own.some((text) => kit.task.hasKind(text, 'administering')) ? Math.max(ofKind, 0.9) : ofKind;
}

async function planOn(page: Page, survey: Survey, goal: Goal, kit: Toolkit): Promise<Scored<Plan> | undefined> {
  let best: Scored<Plan> | undefined;
  for (const form of formsOf(survey, kit)) {
    const [first] = form.fields;
    const sender = first && senderOf(form, first, survey, kit);
    const relevance = sender ? await relevanceOf(form, sender.name, page, goal, kit) : 0;
    if (relevance < LEAST_RELEVANCE) continue;
    const matched = page.record?.onlyMentions ? undefined : await matchFields(form, goal, kit);
    const overwrites = matched?.entries.some(
      ({ how, control }) => how === 'type' && hasState(control, 'multiline') && control.value,
    );
    const isCommentBox = (entry: Entry) =>
      goal.verb === 'update' &&
      kit.task.hasKind(`${entry.control.name} ${entry.control.input?.name}`, 'replying') &&
      !kit.task.hasKind(kit.text, 'replying');
    const isUsable =
      matched &&
      !matched.entries.some(isCommentBox) &&
      (!overwrites || (goal.verb === 'update' && !goal.isNew && kit.task.hasKind(kit.text, 'replacing')));
    const match =
      isUsable && matched.score >= MATCH.sure
        ? matched
        : ((await editInText(form, goal, kit)) ?? (isUsable ? matched : undefined));
    const score = match ? Math.min(1, match.score / MATCH.sure) * Math.min(1, relevance / 0.7) : 0;
    if (match && score > (best?.score ?? 0)) best = { ...match, form, score };
  }
  return best;
}

/** A button that shows the form, on a page that has none until then. */
async function openerOn(
  page: Page,
  survey: Survey,
  goal: Goal,
  { task, likeness }: Toolkit,
): Promise<SurveyNode | undefined> {
  const kind = ({ create: 'creating', comment: 'replying' } as const)[goal.verb as string as 'create'] ?? 'editing';
  if (!page.isInside || (goal.verb === 'create' ? page.kindLikeness < 0.6 : !isRecordPage(page))) return undefined;
  const openers = survey.nodes.filter(
    ({ id, role, href, submits, peripheral, cell, name }) =>
      id &&
      /button|link/.test(role) &&
      (!href || href.startsWith(`${pageAddress(survey.location)}#`)) &&
      !submits &&
      !peripheral &&
      !cell &&
      task.isOfKind(name, kind),
  );
  for (const opener of openers)
    if (task.stemsOf(opener.name).length === 1 || (await likeness.toKind(goal, opener.name)) >= 0.6) return opener;
  return undefined;
}

/** Gives up unless the model agrees with each choice of a field that is in doubt. */
async function requireAgreed({ doubts }: Plan, survey: Survey, kit: Toolkit): Promise<void> {
  for (const { value, among } of doubts) {
    const question = {
      prompt: 'choose-control',
      page: survey.title,
      wanted: value.text,
      least: LEAST_CONFIDENCE,
    } as const;
    const labelOf = ({ how, control, text }: Entry) => (how === 'select' ? `${control.name} ${text}` : control.name);
    const chosen = await choose(kit, question, among, labelOf);
    if (!chosen || chosen !== among[0]) {
      throw new GiveUp(
        `On ${titleOf(survey)} it is not clear where "${value.text}" goes: ${among.map((entry) => `"${labelOf(entry)}"`).join(' or ')}. Name the field.`,
      );
    }
  }
}

/** Creates a record, changes one or comments on one: all are a form to find, fill and send. */
export async function change(goal: Goal, kit: Toolkit): Promise<Proof> {
  const { driver } = kit;
  const search = new Search(goal, kit);
  const found = await search.best<object>(
    async (page) =>
      (await planOn(page, page.survey, goal, kit)) ??
      ((await openerOn(page, page.survey, goal, kit)) && { score: OPENER_SCORE }),
  );
  const values = goal.values.map(({ field, text }) => `${field} "${text}"`).join(', ');
  if (!found)
    throw search.failure(`a form ${goal.verb === 'create' ? `for a new ${goal.kind} ` : ''}that takes ${values}`);
  requireUnambiguous(found.page, goal);

  await driver.beginStep();
  let survey = await retrace(found.page, goal, kit);
  let plan = await planOn(found.page, survey, goal, kit);
  const opener = plan ? undefined : await openerOn(found.page, survey, goal, kit);
  if (opener) {
    await press(opener, kit);
    survey = await driver.survey();
    plan = await planOn({ ...found.page, route: { ...found.page.route, label: opener.name } }, survey, goal, kit);
  }
  if (!plan) throw new GiveUp(`Found ${titleOf(survey)}, but no form there takes ${values}.`);
  await requireAgreed(plan, survey, kit);
  const entries = [...plan.entries, ...furtherEntries(plan.entries, plan.form, goal, kit)];
  requireComplete(entries, plan.form, survey);
  const seen = await sendForm(
    { entries, survey, readsBack: goal.verb === 'update' && !opener, shows: plan.shows },
    kit,
  );
  const told = goal.values
    .filter(({ field }) => !kit.task.hasKind(field, 'password'))
    .map(({ field, text }) => `${field} "${text}"`)
    .join(', ');
  return { answer: `Sent the form "${survey.title}"${told && ` with ${told}`}.`, seen };
}
