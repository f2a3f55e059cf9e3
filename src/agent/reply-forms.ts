import { z } from 'zod';
import { type Action, type Parameter, parametersOf } from '../core/action.ts';
import { printLiteral } from '../core/call.ts';
import { referenceTo } from '../core/find-control.ts';
import type { ReplyForm } from '../core/model.ts';
import { type Control, isControl, type Screen } from '../core/screen.ts';
import type { BoundCall } from './bind-call.ts';
import { dataForm, textForm } from './data-form.ts';
import type { StepNotation } from './notation.ts';
import type { RunContext } from './run-context.ts';

const MAX_THOUGHT = 500;
const MAX_FORMS_AN_ACTION = 1000;

/** A call with some of its arguments chosen. One with a gap in it has no value for that argument. */
interface Draft extends BoundCall {
  form: ReplyForm;
}

interface Choice {
  form: ReplyForm;
  value?: unknown;
  control?: Control;
}

const fixed = (value: string | number | boolean): Choice => ({ form: [printLiteral(value)], value });

/** The forms of a value of this type. A value that may be anything has none. */
function choicesOfType(schema: z.core.$ZodType): Choice[] {
  if (schema instanceof z.ZodEnum) return schema.options.map(fixed);
  if (schema instanceof z.ZodBoolean) return [true, false].map(fixed);
  if (schema instanceof z.ZodNumber) return [{ form: [{ slot: 'number' }] }];
  if (schema instanceof z.ZodUnion) return schema.options.flatMap(choicesOfType);
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodDefault) {
    return choicesOfType(schema.unwrap());
  }
  if (schema instanceof z.ZodString) return [{ form: textForm() }];
  if (schema instanceof z.ZodUnknown) return [];
  return [{ form: dataForm(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }), false) }];
}

type Spelling = Pick<StepNotation, 'nameOf' | 'typing'>;

function choicesFor(
  { name, meaning, schema }: Parameter,
  draft: Draft,
  screen: Screen,
  { nameOf, typing }: Spelling,
): Choice[] {
  const [target] = draft.targets.values();
  if (meaning?.kind === 'control') {
    const fitting = screen.nodes.filter(isControl).filter((control) => control !== target && meaning.fits(control));
    return fitting.map((control) => ({ form: [nameOf(control)], value: control.id, control }));
  }
  if (draft.action.does === 'enter-text' && name === 'text') return [{ form: typing }];
  if (meaning?.kind === 'data') return [{ form: dataForm(meaning.schema, true) }];
  return meaning?.choices(screen, target)?.map(fixed) ?? choicesOfType(schema);
}

function draftsOf(action: Action, screen: Screen, spelling: Spelling): Draft[] {
  const complete: Draft[] = [];
  let open: Draft[] = [{ action, args: {}, targets: new Map(), form: [`${action.name}(`] }];
  for (const [index, parameter] of parametersOf(action).entries()) {
    if (parameter.optional) complete.push(...open);
    const extend = (draft: Draft): Draft[] =>
      choicesFor(parameter, draft, screen, spelling).map(({ form, value, control }) => ({
        action,
        args: { ...draft.args, [parameter.name]: value },
        targets: control ? new Map([...draft.targets, [parameter.name, control]]) : draft.targets,
        form: [...draft.form, ...(index ? [', '] : []), ...form],
      }));
    open = open.flatMap(extend).slice(0, MAX_FORMS_AN_ACTION);
  }
  return [...complete, ...open];
}

/**
 * Every reply that makes sense on this screen, for a model that can be held to a grammar. Controls go by role and
 * name, not by id: a small model picks words far better than it picks numbers. Only controls in `shown`, the
 * part of the screen that the prompt holds, are offered.
 */
export function sensibleReplies(run: RunContext, screen: Screen, shown: Screen, notation?: StepNotation): ReplyForm[] {
  const names = new Map<Control, string>();
  const nameOf = (control: Control): string => {
    const name = names.get(control) ?? printLiteral(referenceTo(screen, control));
    names.set(control, name);
    return name;
  };
  const thinking: ReplyForm = ['<thought>', { slot: 'prose', minLength: 1, maxLength: MAX_THOUGHT }, '</thought>'];
  const openings = { none: [[]], required: [thinking], optional: [[], thinking] }[run.settings.thought];
  const drafts = run.operator.actions
    .filter((action) => action.offered?.(screen) ?? true)
    .flatMap((action) => draftsOf(action, shown, notation ?? { nameOf, typing: textForm() }))
    .filter((draft) => !run.progress.isFutile(draft, screen) && (notation?.allows(draft) ?? true));
  return openings.flatMap((opening) => drafts.map(({ form }) => [...opening, '<action>', ...form, ')</action>']));
}
