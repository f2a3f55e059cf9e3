import { hasState } from '../../../core/screen.ts';
import type { Form } from './forms.ts';
import type { Goal } from './goal.ts';
import type { Scored } from './likeness.ts';
import type { Match } from './match-fields.ts';
import { figureTypeOf } from './shapes.ts';
import type { Toolkit } from './toolkit.ts';

const SENTENCE = /[^\n]+?(?:[.!?](?=\s|$)|$)/gm;
const WORD = /[^\s|,;()]*[^\s|,;().!?:]/g;

/**
 * Corrects one figure or address in a longer text: the only one of its kind in the only sentence that speaks of
 * both the record and the field. All else stays letter for letter.
 */
export async function editInText(
  form: Form,
  goal: Goal,
  kit: Toolkit,
): Promise<Scored<Match & { shows: string }> | undefined> {
  const { task, run } = kit;
  const [value, other] = goal.values;
  const [control, second] = form.fields.filter((field) => hasState(field, 'multiline') && field.value);
  const [fresh, more] = value?.text.match(WORD)?.filter(figureTypeOf) ?? [];
  if (goal.verb !== 'update' || goal.isNew || !value || other || !control || second || !fresh || more) return undefined;
  const subject = task
    .stemsOf(`${goal.name ?? ''} ${value.field}`)
    .filter((stem) => task.sharedWith(stem)[0] || task.stems.some(({ text }) => text === stem));
  if (subject.length < 2) return undefined;
  const text = await run.operator.textOf(control.id, run.signal);
  const sentences = [...(text ?? '').matchAll(SENTENCE)].filter(([sentence]) =>
    subject.every((stem) => task.stemsOf(sentence).includes(stem)),
  );
  const olds = sentences.flatMap((sentence) =>
    [...sentence[0].matchAll(WORD)]
      .filter(([word]) => figureTypeOf(word) === figureTypeOf(fresh))
      .map((word) => ({ sentence, word })),
  );
  const named = olds.filter(({ word }) => word[0] === goal.former);
  const [old, rival] = goal.former ? named : olds;
  if (!text || !old || rival) return undefined;
  const swap = (whole: string, at: number) => whole.slice(0, at) + fresh + whole.slice(at + old.word[0].length);
  const entry = { how: 'type', control, text: swap(text, old.sentence.index + old.word.index) } as const;
  return { entries: [entry], doubts: [], shows: swap(old.sentence[0], old.word.index), score: 1 };
}
