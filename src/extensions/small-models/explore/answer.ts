import { type Fact, factsOf } from './facts.ts';
import { GiveUp } from './give-up.ts';
import type { Goal } from './goal.ts';
import { ranked, type Scored } from './likeness.ts';
import { bestFit, FIT, fitOf, isExact } from './names.ts';
import { isRecordPage } from './page.ts';
import { choose } from './questions.ts';
import type { Page } from './route.ts';
import { Search } from './search.ts';
import { fitsShape, type Shape, shapeAskedBy, versionIn } from './shapes.ts';
import type { Proof, Toolkit } from './toolkit.ts';

/** A fact is worth showing to the model from `least`. From `plain`, its label is what was asked for. */
const RELEVANCE = { least: 0.3, label: 0.35, role: 0.5, good: 0.65, plain: 0.85 };
const MAX_EMBEDDED_FACTS = 60;
const SHOWN = 4;
const MAX_NAME_WORDS = 5;
const LEAST_CONFIDENCE = 0.5;
/** The model's choice stands only if code finds it nearly as likely as its own. */
const MAX_DISAGREEMENT = 0.12;

type Candidate = Scored<Fact> & { page: Page; isPlain: boolean };

/** `own`: the fact is a field of the goal's record. `about`: it may speak of what the goal names. */
async function bearingOf(fact: Fact, page: Page, goal: Goal, kit: Toolkit): Promise<'own' | 'about' | undefined> {
  if (!page.isInside) return undefined;
  if (!goal.name) {
    // With no record named, the subject is among the words for what is asked.
    const subject = kit.task.sharedWith(goal.field ?? '');
    const said = kit.task.stemsOf([fact.text, fact.heading, ...page.subjects].join(' '));
    return 2 * subject.filter(({ text }) => said.includes(text)).length >= subject.length ? 'about' : undefined;
  }
  if (fact.keys && (await bestFit(goal.name, fact.keys, goal, kit)) >= FIT.described) return 'own';
  if (isRecordPage(page)) return fact.keys ? 'about' : 'own';
  if (page.route.query || (fact.keys && isExact(goal.name, kit))) return undefined;
  // Another record's page says nothing of this one.
  const fit = await fitOf(goal.name, `${fact.heading} ${fact.text}`, goal, kit);
  return fit >= FIT.within || (!isExact(goal.name, kit) && fit > 0) ? 'about' : undefined;
}

/** Whether a fact is of the sort that the question wants, whatever its subject. */
function couldAnswer(fact: Fact, shape: Shape | undefined, goal: Goal, { task, text: question }: Toolkit): boolean {
  const asked = task.stemsOf(question);
  if (!task.stemsOf(fact.value).some((stem) => !asked.includes(stem)) || !fitsShape(fact.value, shape)) return false;
  const namesSomeone = fact.label
    ? fact.value.split(' ').length <= MAX_NAME_WORDS
    : /\p{Ll} \p{Lu}|^\p{Lu}\S+ (\p{Lu}|is\b)/u.test(fact.value);
  if (shape === 'person' && !namesSomeone) return false;
  // One line cannot show that it beats all the others, unless it says so.
  const own = question.replace(goal.name ?? '', '').replace(/\bat (most|least)\b/gi, '');
  const rank = (['greatest', 'least', 'latest'] as const).find((kind) => task.hasKind(own, kind));
  if (rank && !(rank === 'latest' && shape === 'version') && !task.hasKind(fact.text, rank)) return false;
  const [, counted = ''] = /\bhow many (\p{L}+)/iu.exec(question) ?? [];
  if (!counted || goal.name?.includes(counted)) return true;
  // A figure answers "how many" only for the very thing, under the very conditions.
  const said = task.stemsOf([goal.name, goal.inside, fact.heading, fact.text, ...task.lists.vague, 'how'].join(' '));
  const missing = asked.filter((stem) => !said.includes(stem));
  return task.stemsOf(counted).every((stem) => said.includes(stem)) && missing.length <= 1;
}

async function candidatesOn(page: Page, shape: Shape | undefined, goal: Goal, kit: Toolkit): Promise<Candidate[]> {
  const { task, likeness, text: question } = kit;
  const field = goal.field ?? question;
  const facts: (Fact & { isOwn: boolean })[] = [];
  // A page of results quotes other pages in shreds, though its tables are whole.
  for (const fact of factsOf(page.survey).filter(({ keys }) => keys || !page.route.query)) {
    const bearing = couldAnswer(fact, shape, goal, kit) && (await bearingOf(fact, page, goal, kit));
    if (bearing) facts.push({ ...fact, isOwn: bearing === 'own' });
  }
  const sharing = (fact: Fact) => task.sharedWith(fact.text).length + Number(fact.label !== '') / 2;
  const wanted = task.stemsOf(field);
  const words = task.stemsOf(`${question} ${field}`);
  const candidates: Candidate[] = [];
  for (const fact of facts.sort((a, b) => sharing(b) - sharing(a)).slice(0, MAX_EMBEDDED_FACTS)) {
    const isRole = shape === 'person' && task.hasKind(fact.label, 'people');
    const byLabel = fact.isOwn ? Math.max(await likeness.of(field, fact.label), isRole ? RELEVANCE.role : 0) : 0;
    const byWords = wanted.filter((stem) => task.stemsOf(fact.text).includes(stem)).length / (wanted.length || 1);
    // On the record's own page, a line that repeats its name is no better for that.
    const asked = fact.isOwn && goal.name ? question.replace(goal.name, 'it') : question;
    const byText = Math.max(await likeness.of(asked, fact.text), (await likeness.of(field, fact.text)) - 0.1);
    // Naming the subject is no tie to what is asked of it.
    const subject = task.stemsOf(`${goal.kind} ${fact.isOwn ? page.subjects.join(' ') : (goal.name ?? '')}`);
    const ties = task
      .stemsOf(fact.text)
      .filter((stem) => words.includes(stem) && (!subject.includes(stem) || wanted.includes(stem)));
    const isTelling = shape === 'email' || shape === 'version' || shape === 'address';
    const score = Math.max(byLabel, byText + 0.2 * byWords) + (fact.isOwn ? 0.1 : 0) + (isTelling ? 0.2 : 0);
    // A small model takes almost any line, so code must see some tie to the question in it too.
    const isTied =
      isTelling ||
      byLabel >= RELEVANCE.label ||
      ties.some((stem) => wanted.includes(stem)) ||
      ties.length >= (shape ? 1 : 2);
    if (isTied) candidates.push({ ...fact, page, score, isPlain: byLabel >= RELEVANCE.plain });
  }
  return ranked(candidates, ({ score, isPlain }) => (isPlain ? 1 + score : score >= RELEVANCE.least ? score : 0));
}

const isSame = (a: Fact, b: Fact): boolean =>
  a.label === b.label && a.value.replaceAll(' ', '') === b.value.replaceAll(' ', '');

/** The highest of the versions that these name. */
function newest(candidates: Candidate[]): Candidate | undefined {
  const versioned = candidates.map((one) => ({ ...one, label: 'version', value: versionIn(one.value) ?? '' }));
  const figures = (version: string) => version.replace(/^v/, '');
  return versioned.sort((a, b) => figures(b.value).localeCompare(figures(a.value), 'en', { numeric: true }))[0];
}

/** Answers a question by quoting the site. Code finds the likely lines, and the model must agree with the best. */
export async function answer(goal: Goal, kit: Toolkit): Promise<Proof> {
  const shape = shapeAskedBy(kit.text) ?? shapeAskedBy(goal.field ?? '');
  const search = new Search(goal, kit);
  const all: Candidate[] = [];
  await search.best(async (page) => {
    const candidates = await candidatesOn(page, shape, goal, kit);
    all.push(...candidates);
    const [best] = candidates;
    if (best?.isPlain) return { score: 1 };
    return best && (best.score >= RELEVANCE.good || isRecordPage(page))
      ? { score: Math.min(best.score, 0.99) }
      : undefined;
  });
  const distinct = all
    .sort((a, b) => b.score - a.score)
    .filter((one, at) => all.findIndex((other) => isSame(one, other)) === at);
  const [best] = distinct;
  const lack = goal.field ? `"${goal.field}"` : 'the answer';
  if (!best) throw search.failure(lack);
  const rival = distinct.find(({ isPlain, label, value }) => isPlain && label === best.label && value !== best.value);
  if (rival)
    throw new GiveUp(
      `There is more than one answer: "${best.text}" and "${rival.text}" (${best.page.url}). Say which is meant.`,
    );

  const shared = ({ text, page }: Candidate) => kit.task.sharedWith(`${text} ${page.survey.title}`).length;
  const isNewest = shape === 'version' && kit.task.hasKind(kit.text, 'latest');
  const question = { prompt: 'choose-line', page: best.page.subjects[0] ?? '', least: LEAST_CONFIDENCE } as const;
  const plain = best.isPlain ? best : isNewest && newest(distinct.filter((one) => shared(one) >= shared(best)));
  const chosen = plain || (await choose(kit, question, distinct.slice(0, SHOWN), ({ text }) => text));
  if (!chosen || (!plain && best.score - chosen.score > MAX_DISAGREEMENT)) {
    throw new GiveUp(`${search.failure(lack).message} The nearest line was "${best.text}" (${best.page.url}).`);
  }
  await kit.driver.goTo(chosen.page.url);
  // A label that is not the question's own word stays, so that the user can judge it.
  return { answer: plain ? chosen.value : chosen.text, seen: [{ url: chosen.page.url, text: chosen.text }] };
}
