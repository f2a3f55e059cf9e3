import { hasState, screenLines } from '../../../core/screen.ts';
import type { Survey, SurveyNode } from '../../../core/survey.ts';
import { fold, shorten } from '../../../util/text.ts';
import { type Field, type Form, formsOf, isEmpty, senderOf } from './forms.ts';
import { GiveUp } from './give-up.ts';
import type { Entry } from './match-fields.ts';
import { titleOf } from './page.ts';
import { confirm, press, requireAccepted } from './send.ts';
import type { Proof, Toolkit } from './toolkit.ts';

const isSecret = ({ control }: Entry): boolean => hasState(control, 'password');

/** Equal but for spacing, letter case, or the zeros that end a decimal. */
const isSame = (a: string, b: string): boolean =>
  fold(a) === fold(b) || (/^-?\d+\.?\d*$/.test(a) && b !== '' && Number(a) === Number(b));

function holds(field: SurveyNode | undefined, { how, text }: Entry): boolean {
  if (!field) return false;
  if (how === 'tick') return hasState(field, 'checked');
  const value = field.value ?? '';
  // A long value is shown in part.
  if (value.endsWith('…')) return fold(text).startsWith(fold(value.slice(0, -1)));
  return isSame(text, value) || (how === 'select' && value.split(', ').includes(text));
}

const counterpart = ({ nodes }: Survey, { control }: Entry): SurveyNode | undefined =>
  nodes.find(
    ({ name, role, input }) =>
      role === control.role &&
      (control.input?.name
        ? input?.name === control.input.name && ((role !== 'radio' && role !== 'checkbox') || name === control.name)
        : name === control.name),
  );

async function enter(entry: Entry, kit: Toolkit): Promise<void> {
  const { how, control, text } = entry;
  if (how === 'pick') {
    await press(control, kit);
    // A menu of several choices stays open, and lies over the form.
    const isOpen = (await kit.driver.survey()).nodes.some(
      (node) => node.id === control.opener && hasState(node, 'expanded'),
    );
    if (isOpen) await kit.driver.must('press', ['Escape']);
  } else if (how === 'type') await kit.driver.use('type', control, text.replace(/\n+$/, ''));
  else if (!holds(control, entry))
    await kit.driver.use(how === 'tick' ? 'click' : how, control, ...(how === 'select' ? [text] : []));
}

/** Gives up, before anything is typed, if the form needs what the task does not give. */
export function requireComplete(entries: Entry[], form: Form, survey: Survey): void {
  const isGiven = (field: Field) => entries.some(({ control }) => control === field);
  const missing = form.fields.filter(
    (field) => hasState(field, 'required') && field.editable && isEmpty(field) && !isGiven(field),
  );
  if (missing[0])
    throw new GiveUp(
      `The form at ${titleOf(survey)} also needs ${missing.map(({ name }) => `"${name}"`).join(', ')}, which the task does not give.`,
    );
}

/** The line of a page that shows a text, outside any field. */
function lineWith({ nodes }: Survey, text: string): string | undefined {
  const lines = screenLines(nodes.filter(({ editable, options }) => !editable && !options)).map((line) =>
    line.map(({ name }) => name).join(' '),
  );
  const letters = (of: string) => ` ${fold(of.replace(/[^\p{L}\p{N}]+/gu, ' '))} `;
  const found = lines.find((line) => letters(line).includes(letters(text)));
  return found && shorten(found, 300);
}

export interface Sending {
  entries: Entry[];
  /** The page of the form, as it was before. */
  survey: Survey;
  /** The form shows its record's values, so it can be opened again to read them back. */
  readsBack: boolean;
  /** What must show afterwards, where that is not the entries' own texts. */
  shows?: string;
}

/** Fills a form, checks it, sends it, and looks for what was sent on the site. */
export async function sendForm({ entries, survey, readsBack, shows }: Sending, kit: Toolkit): Promise<Proof['seen']> {
  const { driver } = kit;
  driver.deeds++;
  const order = (entry: Entry) => survey.nodes.findIndex(({ id }) => id === (entry.control.id ?? entry.control.opener));
  for (const entry of entries.toSorted((a, b) => order(a) - order(b))) await enter(entry, kit);
  const filled = await driver.survey();
  const visible = entries.filter((entry) => entry.how !== 'pick' && !isSecret(entry));
  const wrong = visible.find(
    (entry) =>
      !holds(
        filled.nodes.find(({ id }) => id === entry.control.id),
        entry,
      ),
  );
  if (wrong)
    throw new GiveUp(`"${wrong.control.name}" did not take "${shorten(wrong.text, 80)}", so the form was not sent.`);
  const unpicked = entries.find(
    ({ how, text }) => how === 'pick' && !filled.nodes.some(({ name, value }) => [name, value].includes(text)),
  );
  if (unpicked) throw new GiveUp(`The form does not show "${unpicked.text}" as chosen, so it was not sent.`);
  const ids = entries.map(({ control }) => control.id);
  const form = formsOf(filled, kit).find(({ fields }) => fields.some(({ id }) => ids.includes(id)));
  const last = form?.fields.findLast(({ id }) => ids.includes(id));
  const sender = form && last && senderOf(form, last, filled, kit);
  if (!sender) throw new GiveUp(`The form at ${titleOf(filled)} is filled in, but has no button that only sends it.`);

  driver.takeSent();
  await driver.use('click', sender);
  if ((await driver.screen()).front) await confirm(sender.name, filled, kit);
  const sent = driver.takeSent();
  const after = await driver.survey();
  await driver.announce();
  requireAccepted(sent, filled, after);
  const body = fold(sent.flatMap(({ fields }) => fields.map(([, value]) => value)).join(' '));
  const absent = visible.find(({ how, text }) => sent[0] && how === 'type' && !body.includes(fold(text)));
  if (absent) throw new GiveUp(`The form was sent, but its request did not hold "${shorten(absent.text, 80)}".`);

  const isStillUnsent = after.nodes.some(({ id }) => id === sender.id) && sent.length === 0;
  const texts = shows
    ? [shows]
    : entries.filter((entry) => !isSecret(entry) && entry.how !== 'tick').map(({ text }) => text);
  const lines = texts.flatMap((text) => lineWith(after, text) ?? []).filter((line) => line !== lineWith(filled, line));
  if (readsBack && sent[0]) {
    const again = await driver.peek(survey.location);
    const fields = visible.map((entry) => again && counterpart(again, entry));
    const lost = visible.find((entry, at) => fields[at] && !holds(fields[at], entry));
    if (lost)
      throw new GiveUp(
        `The form was sent, but opened again "${lost.control.name}" does not hold "${shorten(lost.text, 80)}".`,
      );
    await driver.peek(after.location);
    if (fields[0] && fields.every(Boolean))
      return fields.map((field) => ({
        url: survey.location,
        text: `${field?.name} ${shorten(field?.value ?? '', 200)}`.trim(),
      }));
  }
  // A form that comes back with its values in it has most likely been refused, or has only been saved as it is.
  const hasMovedOn =
    sent[0] &&
    after.location !== survey.location &&
    !visible.some(
      (entry) =>
        entry.how === 'type' && holds(counterpart(after, entry), entry) && sent.every(({ status }) => status === 200),
    );
  if (lines[0] || (hasMovedOn && !isStillUnsent))
    return [...new Set(lines)].map((text) => ({ url: after.location, text }));
  const what = sent[0] ? 'The form was sent' : `"${sender.name}" was pressed, and sent nothing`;
  throw new GiveUp(`${what}, but ${titleOf(after)} does not show that it took effect.`);
}
