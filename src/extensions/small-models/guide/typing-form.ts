import type { Step } from '../../../agent/history.ts';
import type { RunContext } from '../../../agent/run-context.ts';
import type { ReplyForm } from '../../../core/model.ts';
import { quote } from '../../../core/print-screen.ts';
import { isControl, type Screen } from '../../../core/screen.ts';

const MAX_SCREEN_CHARACTERS = 3000;
/** Results of sums, and dates in the form that a field takes, stand nowhere to be copied from. */
const FIGURE: ReplyForm = [
  {
    slot: 'repeat',
    form: [{ slot: 'choice', forms: [...'0123456789-/:.'].map((char) => [char]) }],
    separator: '',
    min: 1,
    max: 16,
  },
];

/** Text to type is copied from the user's words or from what a screen says: never from a field's own label. */
export function typingForm(run: RunContext, steps: readonly Step[], screen: Screen): ReplyForm {
  const results = steps.flatMap((step) => step.results).reverse();
  const told = results
    .flatMap(({ says }) => says)
    .filter(({ prompt }) => !/^effects\/(changed|moved)$|^errors/.test(prompt));
  const shown = [screen, ...results.map((result) => result.screen)]
    .flatMap(({ nodes }) => nodes)
    .map((node) => (isControl(node) && node.editable ? (node.value ?? '') : node.name));
  let room = MAX_SCREEN_CHARACTERS;
  const seen = [...new Set([...told.map((said) => run.prompts.render(said)), ...shown])].filter((text) => {
    room -= text.length;
    return room >= 0;
  });
  const given = [run.task, run.settings.note ?? '', ...run.history.steering];
  const span: ReplyForm = [{ slot: 'span', texts: [...given, ...seen] }];
  // A span ends at a character that needs an escape, so such texts are offered whole.
  const escaped = [...given.flatMap((text) => text.match(/(?<=["“']).+?(?=["”'](?!\p{L}))/gsu) ?? []), ...seen]
    .map((text) => quote(text).slice(1, -1))
    .filter((text) => text.includes('\\'));
  const forms = [span, FIGURE, ...escaped.map((text) => [text])];
  return ['"', { slot: 'choice', forms }, { slot: 'choice', forms: [[], ['\\n']] }, '"'];
}
