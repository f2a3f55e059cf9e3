import { wholly } from '../../core/page-text.ts';
import { printSentence } from '../../core/print-screen.ts';
import { isControl, type Screen, type ScreenNode, screenLines } from '../../core/screen.ts';
import { cellCount, linesSaying, messageLines, TABLE_CELLS } from '../../extensions/common/page/wording.ts';
import { kindOf } from '../page/address-kind.ts';
import type { Step } from './recorded-steps.ts';

const MAX_CHARACTERS = 100;
const FOOTER_LINES = 3;
/** More new lines than this are a page's content, and no message. */
const FEW_LINES = 3;
/** In screens. */
const SAME_PLACE = 0.15;
const HOLE = '\0';

const CONFIRMING =
  /\bsuccessfully\b|^(thank you|thanks)\b(?! for (using|creating|visiting|choosing))|\b(has been|have been|was|were) (saved|added|created|updated|sent|submitted|deleted|removed|changed)\b|^(\S+ ){0,2}(saved|added|created|updated|sent|submitted|deleted|removed|published)[.!]?$/i;
/** Help that says what would happen confirms nothing. */
const PROMISING = /\b(will|would|if|once|when)\b.*\b(successfully|been|was|were)\b/i;
const FOOTER = /©|\b(copyright|powered by|all rights reserved|version)\b/i;
const VARYING =
  /\S*\d\S*|(?<=[:：])\s.*|“[^”]*”|"[^"]*"|«[^»]*»|„[^“]*“|\S+@\S+|\b(just now|now|ago|today|yesterday)\b/gi;

/** What tells a page's news from the rest of it. */
export interface Backdrop {
  /** The screens before the call. */
  earlier: Screen[];
  /** The values of the script's variables. */
  values: string[];
  /** The call led to a kind of page that had not been seen. */
  isNewKind: boolean;
  /** That page is one record's own. */
  isRecordPage: boolean;
  /** Nothing else will show that the call worked, so any new words are better than none. */
  isOnlyCheck: boolean;
}

/** A line's first sentence, with `{}` for whatever may be different the next time: figures, names and quotations. */
export function lastingWords(line: readonly ScreenNode[], names: readonly string[]): string {
  const [start = 0] = line.flatMap((node, at) => (isControl(node) ? [] : at));
  const end = line.findIndex(({ join }, at) => at > start && join === 'cell');
  const own = line.slice(start, end < 0 ? undefined : end);
  const text = printSentence(own.map((node) => (isControl(node) ? { ...node, name: HOLE } : node)));
  const [sentence = ''] = names
    .reduce((rest, name) => rest.replace(wholly(name, 'gi'), HOLE), text)
    .split(/(?<=\p{L}{3}[.!?。])\s/u);
  const holed = sentence.replace(VARYING, (found) => found.replace(/\S.*/s, HOLE));
  const words = holed
    .replace(/[^\p{L}\s]*\0(?:[^\p{L}]*\0)?[^\p{L}\s]*/gu, HOLE)
    .replace(/^[^\p{L}]*\0\s*|[^\p{L}]*\0[^\p{L}]*$/gu, '');
  const cut = words.length > MAX_CHARACTERS ? words.slice(0, MAX_CHARACTERS).replace(/\s*\S*$/, '') : words;
  return cut.replaceAll(HOLE, '{}').trim();
}

/** The texts that belong to the record at hand: those of its row, and what its fields hold. */
const recordTexts = (screens: Screen[], { target }: Step): string[] => [
  ...(target?.near ? [target.near] : []),
  ...screens
    .slice(-2)
    .flatMap(({ nodes }) => [
      ...nodes.flatMap(({ value }) => value ?? []),
      ...screenLines(nodes).flatMap((line) =>
        cellCount(line) >= TABLE_CELLS ? line.flatMap(({ role, name }) => (role === 'button' ? [] : name)) : [],
      ),
    ]),
];

function proofOn(after: Screen, step: Step, backdrop: Backdrop): string | undefined {
  const { before } = step;
  const { earlier, values, isNewKind, isRecordPage, isOnlyCheck } = backdrop;
  const isSamePage = after.nodes.some(({ id }) => id !== undefined && before.nodes.some((old) => old.id === id));
  const isSameView =
    (isSamePage || after.location === before.location) && after.above === before.above && !before.below;
  const all = screenLines(after.nodes);
  // The end of a page may only now have come into view, and is then no news.
  const hasUnseenEnd = !isSameView && !after.below && earlier.some(({ below }) => below) && all.length > 1;
  const footerLines = Math.min(FOOTER_LINES, Math.ceil(all.length / 4));
  const footer = new Set(
    hasUnseenEnd && !(isSamePage && after.above === before.above) ? all.slice(-footerLines).flat() : [],
  );
  const names = [...values, ...recordTexts(earlier, step).filter((text) => text.length > 3 && /[\s@]/.test(text))];
  names.sort((a, b) => b.length - a.length);
  const alert = after.front?.kind === 'alert' ? [[{ role: 'text', name: after.front.text }]] : [];
  const news = [...alert, ...messageLines(after)].flatMap((line) => {
    const [words, text] = [lastingWords(line, names), printSentence(line)];
    const isNews = /\p{L}{3}|\p{Ideographic}{2}/u.test(words) && linesSaying(before, words).length === 0;
    if (!isNews || FOOTER.test(text) || line.some((node) => footer.has(node))) return [];
    const isHeading = line.some(({ role }) => role === 'heading');
    const isUnseen = !earlier.some((screen) => linesSaying(screen, words).length > 0);
    return linesSaying(after, words, values).length > 0 ? { words, text, isHeading, isUnseen } : [];
  });
  const unseen = news.filter(({ isUnseen }) => isUnseen);
  const isSentence = (words: string) => /[.!。！]$/.test(words);
  const isAbout = (text: string) => values.some((value) => wholly(value, 'i').test(text));
  // Where a known page is shown at a place that was never in view, its text is new only to us.
  const wasInView = ({ location, above = 0 }: Screen) =>
    kindOf(location) === kindOf(after.location) && Math.abs(above - (after.above ?? 0)) <= SAME_PLACE;
  const fresh = isNewKind || earlier.some(wasInView) ? unseen : [];
  const ranks = [
    news.find(({ words }) => CONFIRMING.test(words) && !PROMISING.test(words)),
    unseen.find(({ words, text, isHeading }) => isAbout(text) && !isHeading && isSentence(text) && words.length > 8),
    !isNewKind && fresh.find(({ words }) => isSentence(words) || unseen.length <= FEW_LINES),
    !isRecordPage && fresh.find(({ words }) => isSentence(words)),
    !isRecordPage && (isNewKind || isSamePage) && fresh.find(({ isHeading }) => isHeading),
    isOnlyCheck && unseen[0],
  ];
  return (step.sends.length > 0 || isOnlyCheck ? ranks : ranks.slice(0, 1)).flatMap((one) => (one ? one.words : []))[0];
}

/** The words that a call brought up, which show that it worked. They need not be English, nor a message. */
export const proofOf = (step: Step, backdrop: Backdrop): string | undefined =>
  step.before.nodes.length === 0 && !step.before.front
    ? undefined
    : step.afters.flatMap((after) => proofOn(after, step, backdrop) ?? []).at(0);
