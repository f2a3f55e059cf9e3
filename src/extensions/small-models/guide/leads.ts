import { type Control, hasState } from '../../../core/screen.ts';
import { accountsFor } from './accounts-for.ts';
import { inputLeads, sendingLeads, suggestionLeads } from './form-leads.ts';
import { type Clues, type Lead, leadTo } from './lead.ts';
import type { Mention } from './mentions.ts';
import { holdsInput } from './progress.ts';

const AREAS = ['region', 'list', 'document'];

const scrolls = (control: Control): boolean => hasState(control, 'scrollable');

const hidesMore = (control: Control): boolean =>
  hasState(control, 'collapsed') ||
  hasState(control, 'readonly') ||
  (control.role === 'tab' && !hasState(control, 'selected')) ||
  (control.role === 'combobox' && !holdsInput(control));

function waysToLookFor(text: string, { screen, progress, task, controls, open }: Clues): Lead[] {
  const hasMore = screen.below || screen.above || controls.some((area) => scrolls(area) && area.role !== 'textbox');
  const hasSearched = progress.moves.some(({ action, args }) => action.name === 'find' && args.text === text);
  if (hasMore && !hasSearched) return [{ call: 'find', target: text }];
  const turnsPage = (control: Control) => task.isOfKind(control.name, 'onward') && !hasState(control, 'disabled');
  const opener = open.find(hidesMore) ?? controls.find(turnsPage);
  const isQuoted = task.quoted.some((quote) => quote.text === text);
  return opener ? [leadTo(opener, isQuoted)] : [];
}

/** The calls that seem left, most urgent first: a form is filled before it is sent, and else the task's order holds. */
export function findLeads(clues: Clues): Lead[] {
  const { mentions, missing, progress, task, open } = clues;
  const inputs = inputLeads(clues);
  const named = mentions.filter(
    ({ control }) =>
      !holdsInput(control) &&
      !AREAS.includes(control.role) &&
      !scrolls(control) &&
      accountsFor(task, control, clues.screen),
  );
  const hasValue = ({ name }: Control) => task.values.some(({ text }) => name !== text && name.includes(text));
  // Among twins, a word that matches nothing yet may be the one that says which.
  const sure = named.filter(
    ({ control, whole, rivals }) => rivals.length === 0 || hasValue(control) || (whole && !clues.unspent[0]),
  );
  const leadOf = ({ control, whole }: Mention): Lead =>
    leadTo(control, (whole || hasValue(control)) && !progress.usedNames.includes(control.name));
  const [sought] = inputs.some(({ call }) => call === 'type') ? [] : missing;
  const inTaskOrder = [
    ...sure.map((mention) => ({ at: mention.at, leads: [leadOf(mention)] })),
    ...(sought ? [{ at: sought.at, leads: waysToLookFor(sought.text, clues) }] : []),
  ]
    .sort((a, b) => a.at - b.at)
    .flatMap(({ leads }) => leads);
  const sending = sendingLeads(clues, inputs);
  const isSender = (lead: Lead) => sending.some(({ target }) => target === lead.target);
  const leads = [
    ...(progress.wantsFile ? [{ call: 'upload', target: progress.wantsFile, firm: true }] : []),
    ...suggestionLeads(clues),
    ...inputs,
    ...inTaskOrder.filter((lead) => !isSender(lead)),
    ...inTaskOrder.filter(isSender),
    ...(sure.some(({ whole }) => whole) ? [] : sending),
  ].filter((lead, index, all) => all.findIndex(({ target }) => target === lead.target) === index);

  // "Do this, then submit", where the words of "this" match nothing: a lead would only tempt the model to skip it.
  const [only, other] = sure;
  const isPremature = only && !other && leads.length === 1 && task.isOfKind(only.control.name, 'sending');
  const hasOtherWork =
    progress.moves.length === 0 && open.length > 1 && clues.unspent.some(({ at }) => at < (only?.at ?? 0));
  return isPremature && hasOtherWork ? [] : leads;
}

/** Whether the last call was on something that the task spoke of, and none of its values is still to be placed. */
export function seemsFinished({ progress, task, missing }: Clues): boolean {
  const last = progress.moves.at(-1);
  const [target] = last?.targets.values() ?? [];
  if (!last || last.action.effect === 'read' || missing.length > 0 || task.asks) return false;
  return (
    !target ||
    // A box with no name can only be told by the text that went into it.
    (!target.name && task.quoted.some(({ text }) => text === last.args.text)) ||
    task.sharedWith(target.name).length > 0 ||
    task.isOfKind(target.name, 'sending') ||
    task.isOfKind(target.name, 'agreeing')
  );
}
