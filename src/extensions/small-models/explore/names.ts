import type { Goal } from './goal.ts';
import type { Toolkit } from './toolkit.ts';

/** How well a text names a record. Only from `described` up is it taken to be that record. */
export const FIT = { whole: 1, part: 0.95, allWords: 0.8, described: 0.7, within: 0.5 };

/** What pages put between the parts of a title or a path. */
const SEPARATOR = /\s[-/]\s|[|–—·:»›‹[\]“”"#/]/;
/** A path such as "shop/tools#3" names only its end. */
const PATH_START = /\S+[/#](?=\S)/g;
const SHARE = { enough: 0.6, least: 0.5 };
const COSINE = { withWords: 0.5, withFewWords: 0.7, alone: 0.8 };

export const partsOf = (text: string): string[] => text.split(SEPARATOR).flatMap((part) => part.trim() || []);

/** A name that is meant to the letter, as opposed to a few words that describe something. */
export function isExact(name: string, { task }: Toolkit): boolean {
  if (task.quoted.some(({ text }) => text === name)) return true;
  if (!name.includes(' ')) return !/^\p{Ll}+$/u.test(name) || !task.wanted.includes(`about ${name}`);
  // In "the post about the Monday classes", the capital is only a day's.
  const isTopic = / \p{Ll}/u.test(name) && !/\d/.test(name) && task.wanted.includes(`about the ${name}`);
  return /[\p{Lu}\d]/u.test(name) && !isTopic;
}

/**
 * "Walnut Tray" is not "Walnut Tray XL": every word of the text must be the name's, but for those that say what
 * kind of thing it is or what the page does with it.
 */
export async function fitOf(name: string, text: string, goal: Goal, kit: Toolkit): Promise<number> {
  const { task, likeness } = kit;
  const wanted = task.stemsOf(name);
  if (wanted.length === 0) return name.trim() && name.toLowerCase() === text.trim().toLowerCase() ? FIT.whole : 0;
  const stems = task.stemsOf(text);
  const share = wanted.filter((stem) => stems.includes(stem)).length / wanted.length;
  const beside = task.stemsOf([goal.kind, goal.noun, ...task.lists.editing, 'view'].join(' '));
  const isOnly = (part: string) => {
    const own = task.stemsOf(part);
    // Small words count too: "Plan B" is not "Plan A".
    const letters = (of: string) => (of.match(/(?<![\p{L}\p{N}'’])\p{Lu}(?![\p{L}\p{N}'’])/gu) ?? []).join();
    return (
      wanted.every((stem) => own.includes(stem)) &&
      own.every((stem) => wanted.includes(stem) || beside.includes(stem)) &&
      letters(part) === letters(name)
    );
  };
  if (isOnly(text)) return FIT.whole;
  if (share === 1 && partsOf(text.replace(PATH_START, '')).some(isOnly)) return FIT.part;
  if (isExact(name, kit) || share === 0) return share === 1 ? FIT.within : 0;
  const cosine = await likeness.of(name, text);
  const needed = share >= SHARE.enough ? COSINE.withWords : share >= SHARE.least ? COSINE.withFewWords : COSINE.alone;
  return share === 1 || cosine >= needed ? FIT.described + 0.1 * (share + cosine) : share * FIT.within;
}

export async function bestFit(name: string, texts: string[], goal: Goal, kit: Toolkit): Promise<number> {
  let best = 0;
  for (const text of texts) best = Math.max(best, await fitOf(name, text, goal, kit));
  return best;
}
