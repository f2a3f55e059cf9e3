import { plural } from '../../util/text.ts';
import { SMALL_GAP } from './sample-size.ts';
import { holm } from './significance.ts';

export const USUAL_SIGNIFICANCE = 0.05;

/** Two variants set against each other. */
export interface Pairing {
  a: string;
  b: string;
  /** The success of `b` less that of `a`. */
  difference: number;
  p: number;
  /** How many more tasks or subjects would probably settle it at this level. */
  more(level: number): number;
}

export interface Comparison extends Omit<Pairing, 'more'> {
  /** `p`, corrected for the number of comparisons. */
  adjustedP: number;
}

export interface Verdict {
  /** The variant that beats every other beyond chance. */
  winner: string | null;
  verdict: string;
  /** With no winner: about how many more tasks or subjects are needed. */
  needed: number | null;
  comparisons: Comparison[];
}

export const printP = (p: number): string => (p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(p < 0.1 ? 3 : 2)}`);

const points = (share: number): string => plural(Number((Math.abs(share) * 100).toFixed(1)), 'point');

export const everyPair = <Item>(items: readonly Item[]): [Item, Item][] =>
  items.flatMap((a, index) => items.slice(index + 1).map((b): [Item, Item] => [a, b]));

export function corrected<Test extends { p: number }>(tests: readonly Test[]): (Test & { adjustedP: number })[] {
  const adjusted = holm(tests.map(({ p }) => p));
  return tests.map((test, index) => ({ ...test, adjustedP: adjusted[index] ?? 1 }));
}

/** Says whether one variant is the best, from a pairing of every two. */
export function decide(pairings: readonly Pairing[], unit: 'task' | 'subject', level: number): Verdict {
  const tests = corrected(pairings);
  const comparisons = tests.map(({ more: _more, ...comparison }) => comparison);
  const duelsOf = (name: string) =>
    tests.flatMap(({ a, b, difference, ...test }) => {
      if (name !== a && name !== b) return [];
      return { ...test, rival: name === a ? b : a, lead: name === a ? -difference : difference };
    });
  const narrowest = (name: string) => Math.min(...duelsOf(name).map(({ lead }) => lead));
  const [leader = ''] = [...new Set(tests.flatMap(({ a, b }) => [a, b]))].sort((a, b) => narrowest(b) - narrowest(a));
  const duels = duelsOf(leader).sort((a, b) => b.adjustedP - a.adjustedP);
  const won = duels.filter(({ lead, adjustedP }) => lead > 0 && adjustedP <= level);
  const margins = won.map(({ rival, lead, adjustedP }) => `${rival} by ${points(lead)} (${printP(adjustedP)})`);
  const open = duels.find((duel) => !won.includes(duel));
  if (!open) {
    return { winner: leader, verdict: `${leader} wins: it beats ${margins.join(' and ')}.`, needed: null, comparisons };
  }
  const needed = Math.max(1, open.more(level / tests.length));
  const more = `About ${plural(needed, `more ${unit}`)} would`;
  const standing =
    Math.abs(open.lead) < 1e-9
      ? `${leader} and ${open.rival} are level. ${more} show a gap of ${points(SMALL_GAP)}.`
      : `${leader} is ${points(open.lead)} ${open.lead > 0 ? 'ahead of' : 'behind'} ${open.rival}, which may be chance ` +
        `(${printP(open.adjustedP)}). ${more} settle a gap of that size.`;
  const beaten = won.length > 0 ? ` ${leader} does beat ${margins.join(' and ')}.` : '';
  return { winner: null, verdict: `Cannot tell yet: ${standing}${beaten}`, needed, comparisons };
}
