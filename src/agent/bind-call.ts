import { type Action, type Parameter, parametersOf, signatureOf } from '../core/action.ts';
import { type Call, ControlReference, type Literal, PointReference } from '../core/call.ts';
import { ActionError } from '../core/errors.ts';
import { controlById, findControls } from '../core/find-control.ts';
import { message } from '../core/message.ts';
import { Numeral, withoutNumerals } from '../core/numeral.ts';
import { type Control, isOcr, type Screen } from '../core/screen.ts';
import { nearest } from '../util/nearest.ts';
import { onlyControl } from './locate-control.ts';

/** A call whose action is known, whose arguments are valid and whose references have become ids. */
export interface BoundCall {
  action: Action;
  args: Record<string, unknown>;
  /** The controls that it names, by argument, where they are on the screen. */
  targets: Map<string, Control>;
  /** The call as it was written, not redacted. Only guards get it. */
  written?: string;
}

/** The arguments that are `at(description)`, by name. They become points only once the guards have let the call by. */
export const pointReferences = ({ args }: Pick<BoundCall, 'args'>): [string, PointReference][] =>
  Object.entries(args).filter((entry): entry is [string, PointReference] => entry[1] instanceof PointReference);

/** The arguments that name text which was read from pixels. They become points too. */
export const ocrTargets = ({ targets }: Pick<BoundCall, 'targets'>): [string, Control][] =>
  [...targets].filter(([, control]) => isOcr(control));

/** The arguments of a call that stand where a control goes. */
export function controlArguments(call: Call, actions: readonly Action[]): Literal[] {
  const action = actions.find(({ name }) => name === call.name);
  return (action ? parametersOf(action) : []).flatMap(({ name, meaning }, index) => {
    const value = index < call.args.length ? call.args[index] : call.keywords[name];
    return meaning?.kind === 'control' && value != null ? [value] : [];
  });
}

/** Models often copy the id as they saw it: "3" or [3]. */
const isId = (value: unknown): boolean => /^\[?\d+\]?$/.test(String(value));

export const namesId = (call: Call, actions: readonly Action[]): boolean =>
  controlArguments(call, actions).some((value) =>
    value instanceof ControlReference ? typeof value.near === 'number' : isId(value),
  );

function actionNamed(name: string, actions: readonly Action[]): Action {
  const action = actions.find((candidate) => candidate.name === name);
  if (action) return action;
  const known = actions.map((candidate) => candidate.name);
  throw new ActionError(message('errors/unknown-action', { name, nearest: nearest(name, known), known }));
}

/** A number is typed as it was written, and is never rounded to fit. */
function asDeclared(value: unknown, { name, schema }: Parameter, action: Action): unknown {
  const { type } = schema._zod.def;
  if (type === 'string' && (typeof value === 'number' || value instanceof Numeral)) return String(value);
  if (type !== 'number' || !(value instanceof Numeral)) return action.takesNumerals ? value : withoutNumerals(value);
  if (value.quantity !== undefined) return value.quantity;
  const signature = signatureOf(action);
  throw new ActionError(message('errors/bad-arguments', { signature, fault: 'digits', argument: name }));
}

/** `located` has the references that have been looked for already, perhaps beyond the screen. */
export function bindCall(
  call: Call,
  actions: readonly Action[],
  screen: Screen,
  located?: ReadonlyMap<ControlReference, Control>,
): BoundCall {
  const action = actionNamed(call.name, actions);
  const parameters = parametersOf(action);
  const refuse = (fault: string, argument?: string, expected?: string) =>
    new ActionError(message('errors/bad-arguments', { signature: signatureOf(action), fault, argument, expected }));
  if (call.args.length > parameters.length) throw refuse('too-many');
  const byKeyword = parameters.slice(call.args.length).map(({ name }) => name);
  const strays = Object.entries(call.keywords).filter(([keyword]) => !byKeyword.includes(keyword));
  const isOpen = action.args.def.catchall?._zod.def.type === 'unknown';
  const stray = strays.find(([keyword]) => !isOpen || Object.hasOwn(action.args.shape, keyword));
  if (stray) throw refuse('unknown', stray[0]);

  const given: Record<string, unknown> = Object.fromEntries(
    strays.map(([keyword, value]) => [keyword, action.takesNumerals ? value : withoutNumerals(value)]),
  );
  const targets = new Map<string, Control>();
  const points: Record<string, PointReference> = {};
  for (const [index, parameter] of parameters.entries()) {
    const { name, meaning, optional } = parameter;
    let value: unknown = index < call.args.length ? call.args[index] : call.keywords[name];
    if (value === undefined && !optional) throw refuse('missing', name);
    if (value === undefined || (value === null && optional)) continue;
    if (value instanceof PointReference) {
      if (meaning?.kind !== 'control' || !meaning.orPoint) throw refuse('point', name);
      points[name] = value;
      // Any id passes the schema in its stead.
      value = 1;
    } else if (meaning?.kind === 'control') {
      let meant: Control | undefined;
      if (value instanceof ControlReference) {
        meant = located?.get(value) ?? onlyControl(value, { found: findControls(screen, value), on: screen });
        value = meant.id;
      } else value = isId(value) ? Number(String(value).replace(/\D/g, '')) : withoutNumerals(value);
      const control = controlById(screen, value) ?? meant;
      if (control && isOcr(control) && !meaning.orPoint) {
        throw new ActionError(message('errors/vision/only-pixels', { id: control.id, call: action.name }));
      }
      if (control) targets.set(name, control);
    } else value = asDeclared(value, parameter, action);
    given[name] = value;
  }

  const parsed = action.args.safeParse(given);
  if (parsed.success) {
    const args = { ...parsed.data, ...points };
    const effect = action.effectOf?.(args, targets.get('id')) ?? action.effect;
    return { action: effect === action.effect ? action : { ...action, effect }, args, targets };
  }
  const [issue] = parsed.error.issues;
  const expected =
    issue && ('values' in issue ? issue.values.join(', ') : 'expected' in issue ? issue.expected : undefined);
  const bound =
    issue && ('maximum' in issue ? `<= ${issue.maximum}` : 'minimum' in issue ? `>= ${issue.minimum}` : undefined);
  throw refuse('invalid', issue?.path.join('.'), expected ?? bound);
}
