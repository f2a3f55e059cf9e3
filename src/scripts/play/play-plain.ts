import { callFromPython } from '../../agent/strategies/code-values.ts';
import { CONTROL_PARAMETERS } from '../../core/call.ts';
import type { Expression, Statement } from '../script/parse-plain.ts';
import { Misfit } from './misfit.ts';
import type { Played, Variables } from './played.ts';
import type { Player } from './player.ts';

/** The functions whose value is text, which is all that an f-string or a variable is trusted with here. */
const GIVE_TEXT = ['text', 'quoted', 'ask_user'];

function inner(expression: Expression): Expression[] {
  if ('parts' in expression) return expression.parts;
  if (expression.kind === 'dict') return expression.fields.map(([, value]) => value);
  return expression.kind === 'call' ? [...expression.args, ...expression.keywords.map(([, value]) => value)] : [];
}

/** Whether the statements mean here exactly what they would in Python. */
export function needsNoInterpreter(statements: Statement[], functions: string[]): boolean {
  const variables = new Set<string>();
  const isText = (one: Expression): boolean =>
    one.kind === 'value'
      ? typeof one.value === 'string'
      : one.kind === 'call'
        ? GIVE_TEXT.includes(one.name)
        : !('fields' in one) && one.kind !== 'list';
  const isKnown = (one: Expression): boolean => {
    if (one.kind === 'name') return variables.has(one.name);
    if (one.kind === 'call' && !functions.includes(one.name)) {
      const named = one.keywords.every(([key]) => CONTROL_PARAMETERS.indexOf(key) >= one.args.length);
      if (one.name !== 'control' || one.args.length > 3 || !named) return false;
    }
    return inner(one).every((part) => isKnown(part) && (one.kind !== 'format' || isText(part)));
  };
  return statements.every(({ target, expression }) => {
    const fits =
      isKnown(expression) && (target ? isText(expression) && target !== 'control' : expression.kind === 'call');
    if (target) variables.add(target);
    return fits;
  });
}

async function evaluate(expression: Expression, variables: Variables, player: Player): Promise<unknown> {
  if (expression.kind === 'value') return expression.value;
  if (expression.kind === 'name') return variables[expression.name];
  const values: unknown[] = [];
  for (const part of inner(expression)) values.push(await evaluate(part, variables, player));
  const named = (fields: [string, Expression][], from: number) =>
    Object.fromEntries(fields.map(([key], index) => [key, values[from + index]]));
  if (expression.kind === 'dict') return named(expression.fields, 0);
  if (expression.kind !== 'call') return expression.kind === 'list' ? values : values.join('');
  const action = player.actions.find(({ name }) => name === expression.name);
  const { length } = expression.args;
  if (!action) {
    const placed = CONTROL_PARAMETERS.slice(0, length).map((key, index) => [key, values[index]]);
    return { $control: { ...Object.fromEntries(placed), ...named(expression.keywords, length) } };
  }
  return player.call(callFromPython(action, values.slice(0, length), named(expression.keywords, length)));
}

/** `before` runs ahead of each statement, with its line and the variables so far. */
export async function playPlain(
  statements: Statement[],
  player: Player,
  given: Variables,
  before: (line: number, variables: Variables) => Promise<void>,
): Promise<Played> {
  let variables = given;
  for (const { line, target, expression } of statements) {
    // What a call sent is known only to this run, so its check is no place to go on from.
    if (expression.kind !== 'call' || expression.name !== 'expect_sent') await before(line, variables);
    Object.assign(player, { line, variables });
    try {
      const value = await evaluate(expression, variables, player);
      if (target) variables = { ...variables, [target]: String(value) };
    } catch (error) {
      if (!(error instanceof Misfit)) throw error;
      return { stop: { line, cause: error } };
    }
    if (player.ending) break;
  }
  return {};
}
