import { diffArrays } from 'diff';
import type { Sight } from '../../agent/evidence-record.ts';
import { printScreen } from '../../core/print-screen.ts';

/** Fewer equal lines in a row are repeated, as they may be records that happen to be alike. */
const MIN_SAME = 3;
/** The share of the room for one text that a screen gets, where what Python read gets it all. */
const SCREEN_SHARE = 1 / 3;
/** All of them together get this many times that room. */
const TEXTS_IN_ALL = 6;

/** A line, or how many lines are as on the screen that it is compared with. `gone` lines are on that one only. */
type Entry = { text: string; gone: boolean; same: number };

interface Shown {
  number: number;
  step: number;
  url: string;
  by_python: boolean;
  /** The number of the screen that it is compared with. */
  since: number | undefined;
  lines: Entry[];
}

/** Ids, focus and a field's choices say nothing about the work, and would make equal lines differ. */
const linesOf = ({ printed }: Sight): string[] =>
  (typeof printed === 'string' ? printed : printScreen(printed))
    .replace(/\[\d+\] (?:link (?="))?|(?<="(?: [a-z]+)*) focused\b| options: [^|\n]*?(?= \||$)/gm, '')
    .split('\n');

/** Equal for two sights of the same part of the same page. */
const placeOf = ({ url, kind }: Sight, lines: string[]): string =>
  JSON.stringify([url, kind, lines.find((line) => line.startsWith('More above: '))]);

function difference(old: string[], lines: string[], isSamePlace: boolean): Entry[] {
  return diffArrays(old, lines).flatMap(({ added, removed, value }): Entry[] => {
    if (removed && !isSamePlace) return [];
    if (!added && !removed && value.length >= MIN_SAME) return [{ text: '', gone: false, same: value.length }];
    return value.map((text) => ({ text, gone: removed, same: 0 }));
  });
}

/** Each screen of a run as it differs from the last one of its place, or else from the one before it. */
export function shownScreens(sights: readonly Sight[]): Shown[] {
  // What `read` and `find` gave is among the calls' results.
  const all = sights
    .filter(({ kind }) => kind !== 'result')
    .map((sight) => {
      const lines = linesOf(sight);
      return { ...sight, lines, place: placeOf(sight, lines) };
    });
  // The calls' results also tell how a form was filled, field by field.
  const kept = all.filter(({ step, place }, at) => {
    const isBetween = [all[at - 1], all[at + 1]].every((other) => other?.place === place);
    return !isBetween || all[at + 1]?.step !== step || all[at - 1]?.step !== step;
  });
  const told: ((typeof kept)[number] & { number: number })[] = [];
  return kept.flatMap((sight) => {
    const { step, url, kind, lines, place } = sight;
    const latest = told.findLast((other) => other.kind === kind);
    if (latest?.place === place && latest.lines.join('\n') === lines.join('\n')) return [];
    const base = told.findLast((other) => other.place === place) ?? latest;
    const number = told.push({ ...sight, number: told.length + 1 });
    const entries = difference(base?.lines ?? [], lines, base?.place === place);
    return { number, step, url, by_python: kind !== 'screen', since: base?.number, lines: entries };
  });
}

const sizeOf = (lines: Entry[]): number => lines.reduce((sum, { text }) => sum + text.length + 1, 0);

/** As much of them as `room` allows. Old screens go first, and what Python read goes last. */
export function fitScreens(shown: Shown[], room: number) {
  const cut = shown.map((one) => {
    let left = one.by_python ? room : room * SCREEN_SHARE;
    const lines = one.lines.filter(({ text }) => {
      left -= text.length + 1;
      return left >= 0;
    });
    return { ...one, lines, cut: one.lines.length - lines.length };
  });
  let left = room * TEXTS_IN_ALL;
  const byWorth = cut.toReversed().sort((a, b) => Number(b.by_python) - Number(a.by_python));
  const kept = new Set(
    byWorth.filter(({ url, lines }) => {
      left -= url.length + sizeOf(lines);
      return left >= 0;
    }),
  );
  return cut.filter((one) => kept.has(one));
}
