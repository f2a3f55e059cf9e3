import { type Control, hasState } from '../../../core/screen.ts';
import type { Survey, SurveyNode } from '../../../core/survey.ts';
import { groupBy } from '../../../util/group-by.ts';
import { isTicked } from '../guide/progress.ts';
import { isSearchBox } from './links.ts';
import type { Toolkit } from './toolkit.ts';

export type Field = SurveyNode & Control;

/** Fields that are sent together, and the buttons that may send them. */
export interface Form {
  fields: Field[];
  buttons: Field[];
  /** The entries of menus that a page draws in place of a `select`. */
  entries: SurveyNode[];
  /** The heading that it stands under. */
  heading: string;
  /** Undefined for fields that only a script sends. */
  method: string | undefined;
}

const isField = (node: Field): boolean =>
  Boolean(node.editable || node.options || isTicked(node)) && !hasState(node, 'disabled');

export const isText = (field: Field): boolean => Boolean(field.editable) && !field.options;

export const isEmpty = (field: Field): boolean => !field.value && !hasState(field, 'filled');

/** The forms of a page. All the fields that stand in no `form` count as one more. */
export function formsOf(survey: Survey, { task }: Toolkit): Form[] {
  const controls = survey.nodes.filter((node): node is Field => node.id !== undefined);
  return [...groupBy(controls, ({ form }) => String(form ?? -1))].flatMap(([number, members]) => {
    const method = survey.forms[Number(number)]?.method;
    // In a form that is posted, "Keywords" is a field like any other.
    const searches = (node: Field) =>
      node.editable && isSearchBox(node, task) && (method !== 'POST' || /search/i.test(`${node.role} ${node.name}`));
    const fields = members.filter((node) => isField(node) && !searches(node));
    const buttons = members.filter(({ role, href, input }) => role === 'button' && !href && input?.type !== 'file');
    const [first] = fields;
    if (!first) return [];
    const before = survey.nodes.slice(0, survey.nodes.indexOf(first));
    const entries = survey.hidden.filter(({ opener, href }) =>
      members.some(({ id, role }) => id === opener && (!href || role === 'combobox')),
    );
    const heading = before.findLast(({ role }) => role === 'heading')?.name ?? '';
    return { fields, buttons, entries, heading, method };
  });
}

/** The button that sends a form and does nothing else: not one that deletes, closes or previews as well. */
export function senderOf(form: Form, after: Field, survey: Survey, { task }: Toolkit): Field | undefined {
  const at = (node: SurveyNode) => survey.nodes.indexOf(node);
  const merit = (button: Field): number => {
    const { name, submits } = button;
    const unasked = (['deleting', 'risky', 'switching', 'declining', 'searching'] as const).flatMap(
      (kind) => task.findKind(name, kind)?.word ?? [],
    );
    // A form that offers only to publish is sent that way.
    const isOnlyWay =
      submits &&
      form.buttons.filter((other) => other.submits).length === 1 &&
      !task.hasKind(name, 'deleting', 'risky', 'searching');
    if (task.forbids(name) || (!isOnlyWay && unasked.some((word) => task.sharedWith(word).length === 0))) return 0;
    // A draft is not yet the change that was asked for.
    if (/\bdraft\b/i.test(name) && !task.sharedWith('draft')[0]) return 0;
    const stems = task.stemsOf(name);
    const isPlain = (['sending', 'creating', 'editing', 'replying'] as const).some((kind) => task.isOfKind(name, kind));
    const isNamed = stems.length > 0 && task.sharedWith(name).length === stems.length;
    if (!submits && (form.method !== undefined ? !task.isOfKind(name, 'sending') : !isPlain && !isNamed)) return 0;
    return (
      4 * Number(Boolean(submits)) +
      2 * Number(isPlain) +
      Number(isNamed) +
      (at(button) > at(after) ? 0.5 : 0) +
      0.4 / (1 + stems.length)
    );
  };
  return form.buttons.filter(merit).sort((a, b) => merit(b) - merit(a))[0];
}
