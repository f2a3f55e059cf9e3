import { type Action, parametersOf } from '../../core/action.ts';
import { type Call, controlReference, type Literal, PointReference } from '../../core/call.ts';
import { Numeral } from '../../core/numeral.ts';
import { printScreen } from '../../core/print-screen.ts';
import { isControl, type Screen, type ScreenNode, screenLines } from '../../core/screen.ts';
import type { SurveyNode } from '../../core/survey.ts';
import { shorten } from '../../util/text.ts';

const MAX_ROW = 500;

function cellsOf(line: ScreenNode[]): string[] {
  const cells: string[][] = [];
  for (const node of line) {
    if (node.join === 'cell' || cells.length === 0) cells.push([]);
    cells.at(-1)?.push(node.value || node.name);
  }
  return cells.map((cell) => cell.join(' ').trim());
}

/** A screen as Python sees it. */
export function screenData(screen: Screen) {
  const lines = screenLines(screen.nodes);
  const controls = lines.flatMap((line) => {
    const row = shorten(cellsOf(line).join(' | '), MAX_ROW);
    return line.filter(isControl).map((control: SurveyNode) => {
      const { id, role, name, value = '', states = [], options = [], href: url = '' } = control;
      return { id, role, name, value, states, options, url, row };
    });
  });
  const { title, location, above = 0, below = 0 } = screen;
  const links = controls.filter(({ role, url }) => role === 'link' || url !== '');
  return { title, location, text: printScreen(screen), rows: lines.map(cellsOf), controls, links, above, below };
}

function inView(screen: Screen): object {
  const { links: _links, ...data } = screenData(screen);
  return data;
}

/** Gives a script's variable `screen`, which holds what is in view. The same screen gives the same object, so that it is not sent again. */
export function screenVariables(current: () => Promise<Screen>): () => Promise<object> {
  let latest: { screen: Screen; variables: object } | undefined;
  return async () => {
    const screen = await current();
    if (latest?.screen !== screen) latest = { screen, variables: { screen: inView(screen) } };
    return latest.variables;
  };
}

/** Python may give a number for a name, as from a row of data. */
function referenceFrom({ name, ...parts }: Record<string, unknown>): Literal {
  const named = { ...parts, name: name == null ? undefined : String(name) };
  // What does not fit is no id either, so the call is refused as it is bound.
  return controlReference([], named) ?? `control(${JSON.stringify(named)})`;
}

function toLiteral(json: unknown, isControlArgument = false): Literal {
  if (Array.isArray(json)) return json.map((item) => toLiteral(item));
  if (json === null || typeof json !== 'object' || json instanceof Numeral) return json as Literal;
  if ('$control' in json) return referenceFrom(json.$control as Record<string, unknown>);
  if ('$at' in json) return new PointReference(String(json.$at));
  // One of `screen.controls` stands for its id.
  if (isControlArgument && 'id' in json) return toLiteral(json.id);
  return Object.fromEntries(Object.entries(json).map(([key, item]) => [key, toLiteral(item)]));
}

/** The call that Python's arguments come to. */
export function callFromPython(action: Action, args: unknown[], keywords: Record<string, unknown>): Call {
  const parameters = parametersOf(action);
  const literal = (name: string | undefined, json: unknown) =>
    toLiteral(json, parameters.find((parameter) => parameter.name === name)?.meaning?.kind === 'control');
  return {
    name: action.name,
    args: args.map((json, index) => literal(parameters[index]?.name, json)),
    keywords: Object.fromEntries(Object.entries(keywords).map(([name, json]) => [name, literal(name, json)])),
  };
}
