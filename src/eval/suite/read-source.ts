import { pathToFileURL } from 'node:url';
import { type Document, isMap, isNode, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { ErrandError, errorText } from '../../core/errors.ts';
import { whole } from '../../core/figures.ts';
import { Numeral } from '../../core/numeral.ts';
import { readText } from '../../util/files.ts';
import { strictJson } from '../../util/loose-json.ts';
import { countItems } from '../../util/measure-text.ts';
import { findCutValue, keepSpellings, strictYaml } from '../../util/yaml-as-written.ts';
import { MAX_TASKS, type Variables } from './schema.ts';

export type FieldPath = readonly PropertyKey[];

/** A suite as it was written, not yet checked. */
export interface SuiteSource {
  value: unknown;
  /** A module's source, which stands for its functions when results are matched to tasks. */
  code?: string;
  /** Such as `suite.yaml:7:5: tasks[1].expect`. */
  locate(path: FieldPath): string;
}

const fieldOf = (path: FieldPath): string =>
  path.map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index > 0 ? '.' : ''}${String(key)}`)).join('') ||
  'the suite';

/** Where the field stands or, if it is absent, the nearest one that holds it. */
function offsetOf(document: Document, path: FieldPath): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const key of path) {
    const pair = isMap(node) ? node.items.find((item) => String(item.key) === key) : undefined;
    node = isSeq(node) ? node.items[Number(key)] : pair?.value;
    const marker = pair?.key ?? node;
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
  }
  return offset;
}

const QUANTITIES = /^(version|repeats|concurrency|timeout|tasks\.expect\.max(Steps|Tokens))$/;
const PROSE =
  /^(vars|(tasks\.)?(name|url|settings\.note)|tasks\.(task|set|expect\.(screen|url|answer|data|judge|js)))(\.|$)/;

/** `24.50` and `01234` are meant as they are written, wherever text is compared or inserted. */
function asMeant(text: string, keys: string[], value: number | boolean): unknown {
  const field = keys.join('.');
  if (!/^tasks\.expect\.data(\.|$)/.test(field)) return QUANTITIES.test(field) ? value : text;
  return typeof value === 'number' ? new Numeral(text).toJSON() : value;
}

/** Parsing a suite takes far longer than counting its tasks. */
function refuseTooMany(source: string, shown: string): void {
  const list = /(?:^|[{,])[ \t]*["']?tasks["']?[ \t]*:(?:\s|#.*)*(?=[-[])/m.exec(source);
  if (!list) return;
  const start = list.index + list[0].length;
  let count = source[start] === '[' ? countItems(source, start, MAX_TASKS) : 0;
  if (source[start] === '-') {
    const indent = start - source.lastIndexOf('\n', start) - 1;
    // A task's own lines are indented further, and the suite's next field is not.
    const line = new RegExp(`^(?: {${indent}}(-)\\s| {0,${indent}}[^\\s#])`, 'gm');
    line.lastIndex = start - indent;
    while (count <= MAX_TASKS && line.exec(source)?.[1]) count++;
  }
  if (count > MAX_TASKS) {
    throw new ErrandError('input', `${shown} has more than the limit of ${whole(MAX_TASKS)} tasks. Split it.`);
  }
}

function readData(path: string, shown: string): SuiteSource {
  const text = strictYaml(readText(path));
  refuseTooMany(text, shown);
  const source = /\.json$/i.test(path) && /^\s*[{/]/.test(text) ? strictJson(text) : text;
  const lineCounter = new LineCounter();
  // JSON is YAML too, so both get positions from one parser.
  const document = parseDocument(source, { lineCounter, prettyErrors: false, merge: true });
  const at = (offset: number) => {
    const { line, col } = lineCounter.linePos(offset);
    return `${shown}:${Math.max(1, line)}:${Math.max(1, col)}:`;
  };
  const [fault] = document.errors;
  if (fault) throw new ErrandError('input', `${at(fault.pos[0])} ${fault.message}.`);
  visit(document, {
    Map(place, node) {
      if (place !== 'key') return;
      throw new ErrandError('input', `${at(node.range?.[0] ?? 0)} put a value that starts with {{ in quotes.`);
    },
  });
  const cut = findCutValue(document, source, (keys) => PROSE.test(keys.join('.')));
  if (cut) throw new ErrandError('input', `${at(cut.offset)} ${cut.text}`);
  keepSpellings(document, asMeant);
  try {
    return { value: document.toJS(), locate: (field) => `${at(offsetOf(document, field))} ${fieldOf(field)}` };
  } catch (error) {
    throw new ErrandError('input', `${at(0)} ${errorText(error)}.`);
  }
}

async function readModule(path: string, shown: string, vars: Variables): Promise<SuiteSource> {
  const code = readText(path);
  try {
    const { default: exported } = await import(pathToFileURL(path).href);
    if (exported === undefined) throw new Error('it has no default export');
    const value = typeof exported === 'function' ? await exported({ vars }) : exported;
    return { value, code, locate: (field) => `${shown}: ${fieldOf(field)}` };
  } catch (error) {
    const stack = error instanceof Error ? String(error.stack) : '';
    const place = /^:\d+(:\d+)?/.exec(stack.split(pathToFileURL(path).href)[1] ?? '')?.[0] ?? '';
    throw new ErrandError('input', `${shown}${place}: the module failed: ${errorText(error)}`, { cause: error });
  }
}

export const readSource = async (path: string, shown: string, vars: Variables): Promise<SuiteSource> =>
  /\.[cm]?[jt]s$/i.test(path) ? readModule(path, shown, vars) : readData(path, shown);
