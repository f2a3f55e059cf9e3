import { type Candidate, candidatesOn } from './candidates.ts';
import type { Fact } from './facts.ts';
import { GiveUp } from './give-up.ts';
import type { Goal } from './goal.ts';
import { isRecordPage } from './page.ts';
import { choose } from './questions.ts';
import { retrace } from './retrace.ts';
import { Search } from './search.ts';
import { shapeAskedBy, versionIn } from './shapes.ts';
import type { Proof, Toolkit } from './toolkit.ts';

/** With a line this relevant, the search goes on for only a few more pages. */
const GOOD = 0.65;
const SHOWN = 4;
const LEAST_CONFIDENCE = 0.5;
/** The model's choice stands only if code finds it nearly as likely as its own. */
const MAX_DISAGREEMENT = 0.12;

const isSame = (a: Fact, b: Fact): boolean =>
  a.label === b.label && a.value.replaceAll(' ', '') === b.value.replaceAll(' ', '');

/** The highest of the versions that these name. */
function newest(candidates: Candidate[]): Candidate | undefined {
  const versioned = candidates.map((one) => ({ ...one, label: 'version', value: versionIn(one.value) ?? '' }));
  const figures = (version: string) => version.replace(/^v/, '');
  return versioned.sort((a, b) => figures(b.value).localeCompare(figures(a.value), 'en', { numeric: true }))[0];
}

/**
 * Several records may each state what is asked, such as a code. Then the right line is the one that stands among the
 * most words of the question, and there must be only one.
 */
function withoutOthers(candidates: Candidate[], { field = '' }: Goal, { task }: Toolkit): Candidate[] {
  const wanted = task.sharedWith(field).map(({ text }) => text);
  const states = ({ text, isOwn }: Candidate) =>
    !isOwn && wanted.length > 0 && wanted.every((stem) => task.stemsOf(text).includes(stem));
  const context = ({ text, heading, page }: Candidate) =>
    task.sharedWith([text, heading, page.subjects[0]].join(' ')).length;
  const stating = candidates.filter(states);
  const most = Math.max(...stating.map(context));
  const [one, other] = stating.filter((line) => context(line) === most);
  const figuresOf = ({ value }: Candidate) => value.match(/\S*\d\w*/g)?.join();
  if (one && other && figuresOf(one) && figuresOf(other) && figuresOf(one) !== figuresOf(other))
    throw ambiguity(one, other);
  return candidates.filter((line) => !states(line) || context(line) === most);
}

const ambiguity = (one: Candidate, other: Candidate): GiveUp =>
  new GiveUp(`There is more than one answer: "${one.text}" and "${other.text}" (${one.page.url}). Say which is meant.`);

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
    return best && (best.score >= GOOD || isRecordPage(page)) ? { score: Math.min(best.score, 0.99) } : undefined;
  });
  const found = all
    .sort((a, b) => b.score - a.score)
    .filter((one, at) => all.findIndex((other) => isSame(one, other)) === at);
  const isNewest = shape === 'version' && kit.task.hasKind(kit.text, 'latest');
  const distinct = isNewest ? found : withoutOthers(found, goal, kit);
  const [best] = distinct;
  const lack = goal.field ? `"${goal.field}"` : 'the answer';
  if (!best) throw search.failure(lack);
  const rival = distinct.find(({ isPlain, label, value }) => isPlain && label === best.label && value !== best.value);
  if (rival) throw ambiguity(best, rival);

  const shared = ({ text, page }: Candidate) => kit.task.sharedWith(`${text} ${page.survey.title}`);
  // Only versions of one thing can be compared.
  const isLikeBest = (one: Candidate) => shared(best).every((word) => shared(one).includes(word));
  const question = { prompt: 'choose-line', page: best.page.subjects[0] ?? '', least: LEAST_CONFIDENCE } as const;
  const plain = best.isPlain ? best : isNewest && newest(distinct.filter(isLikeBest));
  const chosen = plain || (await choose(kit, question, distinct.slice(0, SHOWN), ({ text }) => text));
  if (!chosen || (!plain && best.score - chosen.score > MAX_DISAGREEMENT)) {
    throw new GiveUp(`${search.failure(lack).message} The nearest line was "${best.text}" (${best.page.url}).`);
  }
  await retrace(chosen.page, goal, kit);
  // A label that is not the question's own word stays, so that the user can judge it.
  return { answer: plain ? chosen.value : chosen.text, seen: [{ url: chosen.page.url, text: chosen.text }] };
}
