import { isNode, parseDocument } from 'yaml';
import { z } from 'zod';
import { errorText } from '../core/errors.ts';
import { isRecord } from '../util/is-record.ts';
import { nearest } from '../util/nearest.ts';
import { unknown } from './template/builtin.ts';
import { type Source, TemplateError } from './template/fault.ts';
import { type Fields, parseFields } from './variable-types.ts';

const FRONT_MATTER = /^---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)/;

const texts = z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(z.string().min(1)));

const SCHEMA = z.object({
  vars: z.unknown().optional(),
  /** What no override may drop. */
  requires: z.strictObject({ vars: texts.default([]), text: texts.default([]) }).optional(),
  /** False for a role that neither acts nor judges, and so is not given the user's rules and note. */
  house_rules: z.boolean().optional(),
  /** False for a prompt that every language leaves as it is. */
  translate: z.boolean().optional(),
  /** Where a card applies. */
  match: texts.optional(),
  /** A card's advice has not been tried on the real site or app. */
  untried: z.boolean().optional(),
  /** What `eject` copied. */
  ejected: z.object({ layer: z.string(), block: z.string().optional(), sha256: z.string() }).optional(),
});
const KEYS = Object.keys(SCHEMA.shape);

export interface FrontMatter extends Omit<z.output<typeof SCHEMA>, 'vars'> {
  vars?: Fields;
  /** The offset at which the template starts. */
  bodyStart: number;
}

/** Front matter with none of our keys is text, as it is to Jinja2. Beside one of ours, other keys are the user's notes. */
export function parseFrontMatter(source: Source): FrontMatter {
  const [head = '', yaml = ''] = FRONT_MATTER.exec(source.text) ?? [];
  if (!head && new RegExp(`^---[ \\t]*\\n[\\s#]*(${KEYS.join('|')}):`).test(source.text)) {
    throw new TemplateError(source, 0, 'This front matter is never closed with a line of "---".');
  }
  const isOurs = (key: string): boolean => KEYS.includes(key) || nearest(key, KEYS)?.slice(0, 2) === key.slice(0, 2);
  if (![...yaml.matchAll(/^\w+(?=\s*:)/gm)].some(([key]) => isOurs(key.toLowerCase()))) return { bodyStart: 0 };

  const start = head.indexOf('\n') + 1;
  const document = parseDocument(yaml, { prettyErrors: false });
  const [broken] = document.errors;
  if (broken)
    throw new TemplateError(source, start + broken.pos[0], `The front matter is not YAML: ${broken.message}.`);
  const fail = (path: PropertyKey[], text: string): never => {
    const node = document.getIn(path, true);
    throw new TemplateError(source, start + ((isNode(node) && node.range?.[0]) || 0), text);
  };
  let data: unknown;
  try {
    data = document.toJS();
  } catch (error) {
    fail([], `The front matter is not YAML: ${errorText(error)}. Put quotes around a value that starts with "*".`);
  }
  const misspelt = Object.keys(isRecord(data) ? data : {}).find(
    (key) => !KEYS.includes(key) && isOurs(key.toLowerCase()),
  );
  if (misspelt) throw new TemplateError(source, start + yaml.indexOf(misspelt), unknown('key', misspelt, KEYS));
  const parsed = SCHEMA.safeParse(data);
  if (!parsed.success) {
    const [{ path = [], message = '' } = {}] = parsed.error.issues;
    return fail(path, `"${path.join('.')}" in the front matter: ${message}.`);
  }
  const { vars, ...rest } = parsed.data;
  return { ...rest, vars: vars == null ? undefined : parseFields(vars, ['vars'], fail), bodyStart: head.length };
}
