import { pathToFileURL } from 'node:url';
import { type Document, isMap, isNode, isPair, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import { ErrandError, errorText } from '../../core/errors.ts';
import { readText } from '../../core/files.ts';
import type { Variables } from './schema.ts';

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

/** `24.50` and `01234` are meant as they are written, wherever text is compared or inserted. */
function keepSpellings(document: Document): void {
  visit(document, {
    Scalar(place, node, ancestors) {
      if (place === 'key' || typeof node.value !== 'number' || String(node.value) === node.source) return;
      const keys = ancestors.filter(isPair).map((pair) => String(pair.key));
      if (keys.some((key) => /^(vars|name|screen|url|answer)$/.test(key)) && !keys.includes('data')) {
        node.value = node.source;
      }
    },
  });
}

function readData(path: string, shown: string): SuiteSource {
  const lineCounter = new LineCounter();
  // JSON is YAML too, so both get positions from one parser.
  const document = parseDocument(readText(path), { lineCounter, prettyErrors: false, merge: true });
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
  keepSpellings(document);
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
