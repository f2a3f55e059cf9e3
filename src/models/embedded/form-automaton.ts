import type { ReplyForm, Slot } from '../../core/model.ts';

/** One character, or a class written so that it means the same in a regular expression and in GBNF. */
export type Chars = string | RegExp;

/** A place in the reply forms. Edges are worked out when asked for: a reply visits few of the thousands of forms. */
export interface State {
  /** A form may end here. */
  final: boolean;
  edges(): [Chars, State][];
}

// Both classes leave out control characters.
const STRING_CHAR = /[ !#-[\]-~\u0080-\uD7FF\uE000-\u{10FFFF}]/u;
const PROSE_CHAR = /[ -;=-~\u0080-\uD7FF\uE000-\u{10FFFF}]/u;
const ESCAPED = /["\\nrt]/;
const DIGIT = /[0-9]/;
const MAX_DIGITS = 9;

type Unit = string | Slot;

function state(final: boolean, findEdges: () => [Chars, State][]): State {
  let edges: [Chars, State][] | undefined;
  return { final, edges: () => (edges ??= findEdges()) };
}

/** Inside a slot that may either go on by `more` or end. */
const orLeave = (after: State, more: () => [Chars, State][]): State =>
  state(after.final, () => [...more(), ...after.edges()]);

function textSlot(slot: Extract<Slot, { maxLength: number }>, after: State, length = 0): State {
  if (length >= slot.maxLength) return after;
  const more = (): [Chars, State][] => {
    const next = textSlot(slot, after, length + 1);
    if (slot.slot === 'prose') return [[PROSE_CHAR, next]];
    return [
      [STRING_CHAR, next],
      ['\\', state(false, () => [[ESCAPED, next]])],
    ];
  };
  return length < (slot.minLength ?? 0) ? state(false, more) : orLeave(after, more);
}

function numberSlot(after: State, whole = false): State {
  const digits = (left: number, then: State): State =>
    left === 0 ? then : orLeave(then, () => [[DIGIT, digits(left - 1, then)]]);
  const fraction = whole
    ? after
    : orLeave(after, () => [['.', state(false, () => [[DIGIT, digits(MAX_DIGITS - 1, after)]])]]);
  return state(false, () => [
    ['0', fraction],
    [/[1-9]/, digits(MAX_DIGITS - 1, fraction)],
  ]);
}

const isWordCharacter = (char = ''): boolean => /[\p{L}\p{N}\p{M}]/u.test(char);
/** Scripts that leave no space between words may be cut anywhere. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** The ways into a text: one at the start of each word. Each leads on through the text, and out at any word's end. */
function spanEdges(text: string, after: State): [Chars, State][] {
  const chars = [...text];
  // "27.90" and "ann@mail.test" are one word each.
  const isInWord = (at: number) =>
    isWordCharacter(chars[at]) ||
    (/[.@_']/.test(chars[at] ?? '') && [at - 1, at + 1].every((side) => isWordCharacter(chars[side])));
  const isCut = (at: number) => !isInWord(at - 1) || !isInWord(at) || UNSPACED.test(`${chars[at - 1]}${chars[at]}`);
  const states: State[] = [];
  const onward = (at: number): [Chars, State][] => {
    const char = chars[at];
    if (char === undefined || !STRING_CHAR.test(char)) return [];
    const more = () => onward(at + 1);
    states[at] ??= char !== ' ' && isCut(at + 1) ? orLeave(after, more) : state(false, more);
    const isDeadEnd = char === ' ' && !/^ *[^\p{Cc} "\\]/u.test(chars.slice(at).join(''));
    return isDeadEnd ? [] : [[char, states[at]]];
  };
  return chars.flatMap((char, at) =>
    !/[ ,;:!?)]/.test(char) && !(char === '.' && !isWordCharacter(chars[at + 1])) && isCut(at) ? onward(at) : [],
  );
}

const units = (part: Unit): Unit[] => (typeof part === 'string' ? [...part] : [part]);

/** The start of `form`, where its end leads to `after`. */
const chain = (form: ReplyForm, after: State): State =>
  form
    .flatMap(units)
    .reduceRight(
      (next, unit) => (typeof unit === 'string' ? state(false, () => [[unit, next]]) : slotState(unit, next)),
      after,
    );

function repeatSlot(slot: Extract<Slot, { slot: 'repeat' }>, after: State, count = 0): State {
  if (count >= slot.max) return after;
  const more = () => chain([count ? slot.separator : '', ...slot.form], repeatSlot(slot, after, count + 1)).edges();
  return count < slot.min ? state(false, more) : orLeave(after, more);
}

function slotState(slot: Slot, after: State): State {
  if (slot.slot === 'number') return numberSlot(after, slot.whole);
  if (slot.slot === 'repeat') return repeatSlot(slot, after);
  if (slot.slot === 'span') return state(false, () => slot.texts.flatMap((text) => spanEdges(text, after)));
  if (slot.slot !== 'choice') return textSlot(slot, after);
  const starts = slot.forms.map((form) => chain(form, after));
  return state(
    starts.some(({ final }) => final),
    () => starts.flatMap((start) => start.edges()),
  );
}

/** The forms agree before `at`; those that agree there too share one edge. */
function branch(forms: Unit[][], at: number): State {
  const groups = new Map<string, { unit: Unit; forms: Unit[][] }>();
  let final = false;
  for (const form of forms) {
    const unit = form[at];
    if (unit === undefined) final = true;
    else {
      const key = typeof unit === 'string' ? unit : JSON.stringify(unit);
      const group = groups.get(key) ?? { unit, forms: [] };
      groups.set(key, group);
      group.forms.push(form);
    }
  }
  const slots = [...groups.values()].flatMap(({ unit, forms }) => {
    if (typeof unit === 'string') return [];
    return slotState(unit, branch(forms, at + 1));
  });
  return state(final || slots.some((slot) => slot.final), () => [
    ...[...groups.values()].flatMap(({ unit, forms }): [Chars, State][] =>
      typeof unit === 'string' ? [[unit, branch(forms, at + 1)]] : [],
    ),
    ...slots.flatMap((slot) => slot.edges()),
  ]);
}

export function startStates(forms: ReplyForm[]): State[] {
  return [
    branch(
      forms.map((form) => form.flatMap(units)),
      0,
    ),
  ];
}

/** Where `text` leads; nowhere if no form allows it. */
export function advance(states: State[], text: string): State[] {
  let reached = states;
  for (const char of text) {
    const edges = reached.flatMap((from) => from.edges());
    const taken = edges.filter(([chars]) => (typeof chars === 'string' ? chars === char : chars.test(char)));
    reached = [...new Set(taken.map(([, to]) => to))];
  }
  return reached;
}

/** The text that must come next, up to the next choice. It is the `last` if no choice is left. */
export function forcedText(states: State[]): { text: string; last: boolean } {
  for (let text = '', reached = states; ; ) {
    const edges = reached.flatMap((from) => from.edges());
    const char = edges[0]?.[0];
    const mayEnd = reached.some(({ final }) => final);
    if (mayEnd || typeof char !== 'string' || edges.some(([other]) => other !== char)) {
      return { text, last: edges.length === 0 };
    }
    text += char;
    reached = edges.map(([, to]) => to);
  }
}
