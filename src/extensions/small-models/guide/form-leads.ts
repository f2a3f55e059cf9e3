import { kindOf } from '../../../core/control-labels.ts';
import { type Control, hasState } from '../../../core/screen.ts';
import { type Clues, type Lead, leadTo } from './lead.ts';
import { holdsInput, isTicked } from './progress.ts';

const NUMBER = /^-?[\d.]+$/;
const DATE = /^\d{1,4}[/.-]\d\d?[/.-]\d{2,4}$|^(19|20)\d\d$/;

const isEmpty = (control: Control): boolean => !control.value && !hasState(control, 'filled');

const isNamed = (control: Control, { mentions }: Clues): boolean => mentions.some((one) => one.control === control);

/** The task speaks of the control's role, and names no control that has it. */
function isMeantByKind(control: Control, clues: Clues): boolean {
  const kind = kindOf(control);
  const isPicked = (other: Control) =>
    kindOf(other) === kind && (isNamed(other, clues) || clues.progress.hasUsed(other));
  return clues.task.sharedWith(kind).length > 0 && !clues.controls.some(isPicked);
}

/** Says what goes into each filled field, as a small model would copy what is there already. */
function withNewValues(leads: Lead[], { missing, mentions }: Clues): Lead[] {
  const left = [...missing];
  return leads.map((lead) => {
    const field = lead.target;
    if (typeof field === 'string' || isEmpty(field)) return lead;
    const mention = mentions.find(({ control }) => control === field);
    const takesNumber = field.role === 'slider' || field.role === 'spinbutton';
    const index = left.findIndex(({ text, at }) => (takesNumber ? NUMBER.test(text) : mention && at > mention.at));
    return index < 0 ? lead : { ...lead, value: left.splice(index, 1)[0]?.text, firm: takesNumber || mention?.whole };
  });
}

function fieldLeads(clues: Clues): Lead[] {
  const { task, missing, progress, mentions } = clues;
  // A filled field is replaced only if a value is left for it, and its name was not that of the button that opened it.
  const mayChange = ({ name }: Control) =>
    missing.length > 0 && !progress.usedNames.some((used) => used !== '' && used.toLowerCase() === name.toLowerCase());
  const fields = clues.open.filter((field) => field.editable && (isEmpty(field) || mayChange(field)));
  const hasTyped = progress.moves.some(({ action }) => action.name === 'type');
  const isDue = task.types && !hasTyped;
  const pointed = fields.filter((field) => mentions.some(({ control, whole }) => control === field && whole));
  const leads = fields.flatMap((field) => {
    if (isNamed(field, clues)) return leadTo(field, isEmpty(field) && !task.asks);
    if (!isEmpty(field)) return field.role === 'slider' && isMeantByKind(field, clues) ? leadTo(field) : [];
    if (hasState(field, 'required') || task.isOfKind(field.name, 'repeating')) return leadTo(field, task.types);
    // A field that the task does not name is for the values that the named ones leave over.
    if (pointed.length > 0 && missing.length <= pointed.length) return [];
    if (missing.length > 0 || isDue) return leadTo(field, isDue);
    const isBeforeNamedButton = !hasTyped && mentions.some(({ control }) => control === senderOf(field, clues));
    const mayTakeWord =
      clues.unspent[0] && (progress.unsent[0]?.editable || (isBeforeNamedButton && fields.length === 1));
    return isMeantByKind(field, clues) || mayTakeWord ? leadTo(field) : [];
  });
  if (leads.length > 0 || hasTyped) return withNewValues(leads, clues);
  const isWanted = (field: Control) => (fields.length === 1 && missing.length > 0) || isMeantByKind(field, clues);
  return clues.open.filter((field) => field.editable && isWanted(field)).map((field) => leadTo(field));
}

/** A read-only field takes a date through its calendar. */
function dateLeads({ open, missing }: Clues): Lead[] {
  const fields = open.filter((field) => field.role === 'textbox' && hasState(field, 'readonly'));
  return missing.some(({ text }) => DATE.test(text)) ? fields.map((target) => ({ call: 'type', target })) : [];
}

function listLeads(list: Control, clues: Clues): Lead[] {
  const { task, progress } = clues;
  const takesSeveral = list.role === 'listbox';
  if (!list.options || (progress.hasUsed(list) && !takesSeveral)) return [];
  const wanted = list.options.filter(
    (option) => Math.max(task.mentionOf(option, true), task.mentionOf(option, false)) >= 0,
  );
  const left = wanted.filter((option) => !(takesSeveral ? list.value?.split(', ') : [list.value])?.includes(option));
  if (left.length === 0)
    return wanted.length === 0 && isNamed(list, clues) && !progress.hasUsed(list) ? [leadTo(list)] : [];
  const isPlain = takesSeveral || wanted.length === 1;
  return [
    {
      ...leadTo(list, !task.asks && (takesSeveral || left.length === wanted.length)),
      value: isPlain ? left[0] : undefined,
    },
  ];
}

function tickLeads(clues: Clues): Lead[] {
  const { open } = clues;
  const ticks = open.filter((tick) => isTicked(tick) && !(tick.role === 'radio' && hasState(tick, 'checked')));
  const byKind = ticks.filter((tick) => isMeantByKind(tick, clues)).slice(0, 1);
  return [...ticks.filter((tick) => isNamed(tick, clues)), ...byKind].map((control) => leadTo(control));
}

/** The inputs that seem still to be set, in the screen's order. */
export function inputLeads(clues: Clues): Lead[] {
  const leads = [
    ...fieldLeads(clues),
    ...dateLeads(clues),
    ...tickLeads(clues),
    ...clues.controls.flatMap((list) => listLeads(list, clues)),
  ];
  return clues.controls.flatMap((control) => leads.filter(({ target }) => target === control));
}

/** What the page has offered for the text just typed. */
export function suggestionLeads({ progress, open, task }: Clues): Lead[] {
  const last = progress.moves.at(-1);
  const typed = last?.action.name === 'type' && String(last.args.text).toLowerCase();
  if (!last || !typed || typed.endsWith('\n')) return [];
  const before = new Set(last.screen.nodes.map(({ id }) => id));
  const completes = ({ role, name }: Control) => role === 'option' || name.toLowerCase().includes(typed);
  const fit = ({ name }: Control) =>
    task.values.filter(({ text }) => name.toLowerCase().includes(text.toLowerCase())).length;
  return open
    .filter((control) => !before.has(control.id) && !holdsInput(control) && completes(control))
    .sort((a, b) => fit(b) - fit(a) || a.name.length - b.name.length)
    .slice(0, 1)
    .map((control) => leadTo(control));
}

/** The button that sends an input: the one that its form marks or that is named so, or else the first after it. */
export function senderOf(input: Control, { controls, task }: Clues): Control | undefined {
  const at = controls.findIndex(({ id }) => id === input.id);
  const [before = [], after = []] = [controls.slice(0, at), controls.slice(at + 1)].map((part) =>
    part.filter(({ role }) => role === 'button'),
  );
  const sends = ({ name }: Control) => task.isOfKind(name, 'sending');
  if (at < 0) return undefined;
  return (
    (input.submits && after.find(({ submits }) => submits)) || (after.find(sends) ?? after[0] ?? before.findLast(sends))
  );
}

/** How the inputs that have been set, or are about to be, get sent. */
export function sendingLeads(clues: Clues, inputs: Lead[]): Lead[] {
  const { progress, task } = clues;
  const pending = inputs.at(-1)?.target;
  const input = typeof pending === 'object' ? pending : progress.lastInput;
  const button = input && senderOf(input, clues);
  if (!button) return !pending && input?.submits && progress.unsent[0] ? [{ call: 'press', target: 'Enter' }] : [];
  const isSent = progress.hasUsed(button) && !pending && progress.unsent.length === 0;
  return isSent || task.forbids(button.name) ? [] : [leadTo(button)];
}
