import { hasState } from '../../../core/screen.ts';
import type { SurveyNode } from '../../../core/survey.ts';
import { isTicked } from '../guide/progress.ts';
import { placeIn } from '../guide/task-reading.ts';
import { type Field, type Form, isEmpty, isText } from './forms.ts';
import type { Goal, Value } from './goal.ts';
import type { Scored } from './likeness.ts';
import { inputTypeOf } from './shapes.ts';
import type { Toolkit } from './toolkit.ts';

/** One thing to do to a form. */
export interface Entry {
  how: 'type' | 'select' | 'tick' | 'pick';
  /** For `pick`, the entry of a closed menu. */
  control: SurveyNode;
  text: string;
}

/** Below this, a field is not taken for a value. From `sure`, no model is asked. */
export const MATCH = { least: 0.4, sure: 0.75 };
const MARGIN = 0.08;
const SYNONYM = 0.62;

/** How surely a choice is the one that a value names. */
async function choiceFit(value: string, choice: string, { task, likeness }: Toolkit): Promise<number> {
  const [wanted, stems] = [task.stemsOf(value), task.stemsOf(choice)];
  if (value.toLowerCase() === choice.toLowerCase()) return 1;
  if (wanted.length === 0 || !wanted.every((stem) => stems.includes(stem))) {
    const mayBeSynonym = value === value.toLowerCase() && !/\d/.test(value) && choice.split(' ').length <= 2;
    const cosine = mayBeSynonym ? await likeness.of(value, choice) : 0;
    return cosine >= SYNONYM ? 0.6 : 0;
  }
  return wanted.length === stems.length ? 0.95 : 0.7;
}

async function textFit(
  { field: hint, text }: Value,
  field: Field,
  form: Form,
  goal: Goal,
  kit: Toolkit,
): Promise<number> {
  const { task, likeness } = kit;
  const [shape, type] = [inputTypeOf(text), field.role === 'spinbutton' ? 'number' : field.input?.type];
  const label = field.name.split(/[.(]\s?/)[0] ?? '';
  const isPassword = task.hasKind(hint, 'password');
  if (isPassword !== hasState(field, 'password') || task.hasKind(label, 'repeating')) return 0;
  if (isPassword) return /\b(old|current)\b/i.test(label) ? 0 : 1;
  if (type && ['email', 'url', 'number'].includes(type) && type !== shape) return 0;
  if (shape === 'email')
    return type === 'email' || /\bmail|e-?mail/i.test(`${label} ${field.input?.name}`)
      ? 0.85 + 0.1 * (await likeness.of(hint, label))
      : 0;
  const code = (field.input?.name ?? '').replace(/.*\[(.+)\]$/, '$1').replace(/[_-]/g, ' ');
  const byName = Math.max(
    await likeness.of(hint, label),
    task.saySame(code, hint) ? 0.9 : 0,
    0.95 * (await likeness.of(`${goal.kind} ${hint}`, label)) - 0.1,
  );
  const isMultiline = hasState(field, 'multiline');
  // A text is not a name, however alike the two words are.
  if (task.hasKind(hint, 'replying', 'writing') && !isMultiline && !task.saySame(hint, label)) return 0;
  const isFirst = field === form.fields.find(isText);
  const names = task.hasKind(hint, 'naming') || task.saySame(hint, goal.kind);
  if (names && isFirst && !isMultiline && task.hasKind(label, 'naming')) return Math.max(byName, 0.8);
  // With no record named, being the only large box on some form is too little.
  if (task.hasKind(hint, 'replying', 'writing') && isMultiline && (goal.name || goal.verb !== 'update'))
    return Math.max(byName, form.fields.filter((other) => hasState(other, 'multiline')).length === 1 ? 0.8 : 0.5);
  // What a field holds now tells what it takes.
  const holdsOther = field.value && (shape === 'number') !== (inputTypeOf(field.value) === 'number');
  return byName + (task.mentionOf(label, true) >= 0 ? 0.15 : 0) - (holdsOther ? 0.25 : 0);
}

/** The places in a form where a value could go, best first. */
async function placesFor(value: Value, form: Form, goal: Goal, kit: Toolkit): Promise<Scored<Entry>[]> {
  const places: Scored<Entry>[] = [];
  const choose = async (how: Entry['how'], control: SurveyNode, label: string, choice: string) => {
    const fit = await choiceFit(value.text, choice, kit);
    if (fit > 0)
      places.push({
        how,
        control,
        text: choice,
        score: 0.85 * fit + 0.15 * (await kit.likeness.of(value.field, label)),
      });
  };
  for (const control of form.fields) {
    // A list's rows have fields of other records.
    if (control.cell?.column && isTicked(control)) continue;
    if (control.options) for (const option of control.options) await choose('select', control, control.name, option);
    else if (isTicked(control)) await choose('tick', control, control.name, control.name);
    else if (!value.isChoice)
      places.push({ how: 'type', control, text: value.text, score: await textFit(value, control, form, goal, kit) });
  }
  for (const entry of form.entries) await choose('pick', entry, '', entry.name);
  return places.filter(({ score }) => score >= MATCH.least).sort((a, b) => b.score - a.score);
}

/** Where the old words are only a part of what a field holds, the rest stays. */
function inPlaceOfFormer(entry: Entry, { former }: Goal): Entry {
  const held = entry.control.value ?? '';
  const at =
    former && entry.how === 'type' && !held.endsWith('…') ? placeIn(held.toLowerCase(), former.toLowerCase()) : -1;
  if (!former || at < 0 || hasState(entry.control, 'multiline')) return entry;
  return { ...entry, text: held.slice(0, at) + entry.text + held.slice(at + former.length) };
}

/** One form may make several kinds of record, and have a field that tells which. */
export function choiceOfKind({ fields }: Form, { verb, kind }: Goal, { task }: Toolkit): Entry | undefined {
  if (verb !== 'create' || !task.sharedWith(kind)[0]) return undefined;
  const choices = fields.flatMap(
    (control) => control.options?.map((text) => ({ how: 'select' as const, control, text })) ?? [],
  );
  return choices.find(
    ({ control, text }) => task.saySame(text, kind) && /type|kind|tracker|category/i.test(control.name),
  );
}

export interface Match {
  entries: Entry[];
  /** The values whose field is in doubt, each with the fields that come into question. */
  doubts: { value: Value; among: Entry[] }[];
}

/** Finds a field for every value, the surest first; undefined if one has none. */
export async function matchFields(form: Form, goal: Goal, kit: Toolkit): Promise<Scored<Match> | undefined> {
  const open = [];
  for (const value of goal.values) open.push({ value, places: await placesFor(value, form, goal, kit) });
  open.sort((a, b) => (b.places[0]?.score ?? 0) - (a.places[0]?.score ?? 0));
  const match: Scored<Match> = { entries: [], doubts: [], score: 1 };
  for (const { value, places } of open) {
    const free = places.filter(
      ({ control }) => control.role === 'listbox' || !match.entries.some((entry) => entry.control === control),
    );
    const [best, second] = free;
    if (!best) return undefined;
    match.entries.push(inPlaceOfFormer(best, goal));
    match.score = Math.min(match.score, best.score);
    if (best.score < MATCH.sure || best.score - (second?.score ?? 0) < MARGIN)
      match.doubts.push({ value, among: free.slice(0, 4) });
  }
  return match;
}

/** What else the task asks of the form in its own words: a box to tick, and a value to give twice. */
export function furtherEntries(entries: Entry[], form: Form, goal: Goal, kit: Toolkit): Entry[] {
  const { task } = kit;
  const ofKind = choiceOfKind(form, goal, kit);
  const spent = task.stemsOf([goal.kind, goal.name, goal.inside, ...goal.values.map(({ text }) => text)].join(' '));
  return form.fields.flatMap((control, at): Entry[] => {
    if (entries.some((entry) => entry.control === control)) return [];
    if (control === ofKind?.control) return [ofKind];
    const before = entries.find((entry) => entry.control === form.fields[at - 1] && entry.how === 'type');
    const repeats = task.hasKind(control.name, 'repeating') && !/\b(old|current)\b/i.test(control.name);
    if (before && repeats && isEmpty(control) && before.control.input?.type === control.input?.type)
      return [{ ...before, control }];
    const isNamed =
      task.mentionOf(control.name, true) >= 0 && !task.stemsOf(control.name).some((stem) => spent.includes(stem));
    return control.role === 'checkbox' && isNamed && !control.cell?.column
      ? [{ how: 'tick', control, text: control.name }]
      : [];
  });
}
