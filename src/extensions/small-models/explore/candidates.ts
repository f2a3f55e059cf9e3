import type { TaskReading } from '../guide/task-reading.ts';
import { type Fact, factsOf } from './facts.ts';
import type { Goal } from './goal.ts';
import { ranked, type Scored } from './likeness.ts';
import { bestFit, FIT, fitOf, isExact } from './names.ts';
import { isRecordPage } from './page.ts';
import type { Page } from './route.ts';
import { countedIn, fitsShape, type Shape, withoutBounds } from './shapes.ts';
import type { Toolkit } from './toolkit.ts';

/** A fact is worth showing to the model from `least`. From `plain`, its label is what was asked for. */
const RELEVANCE = { column: 0.15, least: 0.3, label: 0.35, role: 0.5, plain: 0.85 };
const MAX_EMBEDDED_FACTS = 60;
const MAX_NAME_WORDS = 5;
const LEAST_SENTENCE_WORDS = 4;
const AMOUNT = /^\D{0,3}\d[\d.,]* ?\D{0,6}$/;

export type Candidate = Scored<Fact> & { page: Page; isPlain: boolean; isOwn: boolean };

/** With no record named, the subject is among the words for what is asked. "Version" is never that subject. */
const subjectOf = ({ name, field = '' }: Goal, task: TaskReading): string[] =>
  task.sharedWith(name ?? field.replace(/\bversions?\b/gi, '')).map(({ text }) => text);

const speaksOf = (subject: string[], words: string[], task: TaskReading): boolean => {
  const said = task.stemsOf(words.join(' '));
  return 2 * subject.filter((stem) => said.includes(stem)).length >= subject.length;
};

/** `own`: the fact is a field of the goal's record. `about`: it may speak of what the goal names. */
async function bearingOf(fact: Fact, page: Page, goal: Goal, kit: Toolkit): Promise<'own' | 'about' | undefined> {
  if (!page.isInside) return undefined;
  if (!goal.name) {
    const context = [fact.text, fact.heading, ...page.subjects];
    return speaksOf(subjectOf(goal, kit.task), context, kit.task) ? 'about' : undefined;
  }
  if (fact.keys && (await bestFit(goal.name, fact.keys, goal, kit)) >= FIT.described) return 'own';
  if (isRecordPage(page)) return fact.keys ? 'about' : 'own';
  if (page.route.query || (fact.keys && isExact(goal.name, kit))) return undefined;
  // Another record's page says nothing of this one.
  const fit = await fitOf(goal.name, `${fact.heading} ${fact.text}`, goal, kit);
  return fit >= FIT.within || (!isExact(goal.name, kit) && fit > 0) ? 'about' : undefined;
}

/** People and places have no spelling of their own, so their label or their sentence must tell. */
function isOfSort({ label, value }: Fact, shape: Shape | undefined, { field = '' }: Goal, task: TaskReading): boolean {
  const words = value.split(' ').length;
  if (shape === 'person') {
    if (!label) return /\p{Ll} \p{Lu}|^\p{Lu}\S+ (\p{Lu}|is\b)/u.test(value);
    const isRole =
      task.hasKind(label, 'people') || / by$/i.test(label) || task.saySame(label, field) || task.sharedWith(label)[0];
    return Boolean(isRole) && words <= MAX_NAME_WORDS && /^[\p{L}@]/u.test(value);
  }
  if (shape === 'place')
    return label ? task.hasKind(label, 'places') : /\b(in|at|on|by|behind|near|under|next to)\b/.test(value);
  // A word or two on their own are a title, and state nothing.
  return Boolean(label || shape) || words >= LEAST_SENTENCE_WORDS;
}

/** Whether a fact is of the sort that the question wants, whatever its subject. */
function couldAnswer(fact: Fact, shape: Shape | undefined, goal: Goal, { task, text: question }: Toolkit): boolean {
  const asked = task.stemsOf(question);
  if (!task.stemsOf(fact.value).some((stem) => !asked.includes(stem)) || !fitsShape(fact.value, shape)) return false;
  if (!isOfSort(fact, shape, goal, task)) return false;
  // A version in the site's frame is the site's own on every page, unless the line itself says whose it is.
  if (shape === 'version' && fact.peripheral) {
    const subject = [...subjectOf(goal, task), ...task.stemsOf(goal.inside ?? '')];
    if (!speaksOf(subject, [fact.text], task)) return false;
  }
  // One line cannot show that it beats all the others, unless it says so.
  const own = withoutBounds(question.replace(goal.name ?? '', ''));
  const rank = (['greatest', 'least', 'latest'] as const).find((kind) => task.hasKind(own, kind));
  if (rank && !(rank === 'latest' && shape === 'version') && !task.hasKind(fact.text, rank)) return false;
  const counted = countedIn(question);
  if (!counted || goal.name?.includes(counted)) return true;
  // A figure answers "how many" only for the very thing, under the very conditions.
  const said = task.stemsOf([goal.name, goal.inside, fact.heading, fact.text, ...task.lists.vague, 'how'].join(' '));
  const missing = asked.filter((stem) => !said.includes(stem));
  return task.stemsOf(counted).every((stem) => said.includes(stem)) && missing.length <= 1;
}

/** A small model takes almost any line, so code must see some tie to the question in it too. */
async function isTied(
  fact: Fact & { isOwn: boolean },
  page: Page,
  shape: Shape | undefined,
  goal: Goal,
  kit: Toolkit,
): Promise<boolean> {
  const { task, likeness, text: question } = kit;
  const wanted = task.stemsOf(goal.field ?? question);
  const words = [...wanted, ...task.stemsOf(question)];
  // Naming the subject is no tie to what is asked of it.
  const subject = task.stemsOf(
    [goal.kind, ...(fact.isOwn ? [...page.subjects, ...(fact.keys ?? [])] : [goal.name])].join(' '),
  );
  // The cell that names a row says nothing of which column is meant, unless the question wants a figure.
  const isFigure =
    shape === 'number' && AMOUNT.test(fact.value) && (await likeness.of(question, fact.label)) >= RELEVANCE.column;
  const said = task.stemsOf(fact.keys && !isFigure ? `${fact.label} ${fact.value}` : fact.text);
  const ties = said.filter((stem) => words.includes(stem) && (!subject.includes(stem) || wanted.includes(stem)));
  return ties.some((stem) => wanted.includes(stem)) || ties.length >= (shape ? 1 : 2);
}

/** The facts of a page that may answer the question, best first. */
export async function candidatesOn(
  page: Page,
  shape: Shape | undefined,
  goal: Goal,
  kit: Toolkit,
): Promise<Candidate[]> {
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
  const candidates: Candidate[] = [];
  for (const fact of facts.sort((a, b) => sharing(b) - sharing(a)).slice(0, MAX_EMBEDDED_FACTS)) {
    const isRole = shape === 'person' && task.hasKind(fact.label, 'people');
    const byLabel = fact.isOwn ? Math.max(await likeness.of(field, fact.label), isRole ? RELEVANCE.role : 0) : 0;
    const byWords = wanted.filter((stem) => task.stemsOf(fact.text).includes(stem)).length / (wanted.length || 1);
    // On the record's own page, a line that repeats its name is no better for that.
    const asked = fact.isOwn && goal.name ? question.replace(goal.name, 'it') : question;
    const byText = Math.max(await likeness.of(asked, fact.text), (await likeness.of(field, fact.text)) - 0.1);
    const isTelling = shape === 'email' || shape === 'version' || shape === 'address';
    const score = Math.max(byLabel, byText + 0.2 * byWords) + (fact.isOwn ? 0.1 : 0) + (isTelling ? 0.2 : 0);
    // Any two labels are somewhat alike, so that is enough only where the value is the figure that was asked for.
    const isLabelled = byLabel >= (shape === 'number' && AMOUNT.test(fact.value) ? RELEVANCE.label : RELEVANCE.role);
    if (isTelling || isLabelled || (await isTied(fact, page, shape, goal, kit)))
      candidates.push({ ...fact, page, score, isPlain: byLabel >= RELEVANCE.plain });
  }
  return ranked(candidates, ({ score, isPlain }) => (isPlain ? 1 + score : score >= RELEVANCE.least ? score : 0));
}
