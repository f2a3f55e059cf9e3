import { z } from 'zod';
import { MalformedRoleReply, roleBinder } from '../../../agent/bind-role.ts';
import { promptLimit } from '../../../agent/count-tokens.ts';
import { holding } from '../../../agent/find-seen.ts';
import { userText } from '../../../agent/step-request.ts';
import { ActionError, ErrandError } from '../../../core/errors.ts';
import { escapeTags, message } from '../../../core/message.ts';
import { isRecord } from '../../../util/is-record.ts';
import { shorten } from '../../../util/text.ts';
import type { ExtensionHost } from '../../common/extension-host.ts';
import { fitData } from '../fit-data.ts';
import { loadSchema } from '../load-schema.ts';
import { inParts, textLines } from './page-parts.ts';
import { lenientShape, orNull } from './reply-shape.ts';

export interface Extraction<Data = unknown> {
  data: Data;
  /**
   * The paths, such as `items.0.price`, of the values that the page's text does not confirm: those that are not in it,
   * true and false, and those for which two parts of a long page gave different values.
   */
  unverified: string[];
  /** The paths of the optional fields that were not found. */
  missing: string[];
  /** Some of the page could not be read. */
  partial: boolean;
}

const ROLE = 'extractor';
const MAX_PARTS = 50;
/** A reply may repeat most of its part as JSON, and must still fit a model's longest reply. */
const MAX_PART_LENGTH = { hosted: 6000, embedded: 1500 };
const TEXTS = { type: 'array', items: { type: 'string' } };
const WHOLE = '(the value)';

const pathOf = (keys: string[]): string => keys.join('.') || WHOLE;

function leavesOf(value: unknown, keys: string[] = []): [path: string, value: unknown][] {
  if (typeof value !== 'object') return value === undefined || value === '' ? [] : [[pathOf(keys), value]];
  return Object.entries(value ?? {}).flatMap(([key, item]) => leavesOf(item, [...keys, key]));
}

/** Joins what two parts of a page gave. Lists are joined; of two values, one that the page has wins. */
function merge(
  known: unknown,
  more: unknown,
  isShown: (value: unknown) => boolean,
  clashes: string[],
  keys: string[] = [],
): unknown {
  if (known == null || known === '' || more == null || more === '')
    return known === '' ? (more ?? known) : (known ?? more);
  if (Array.isArray(known) && Array.isArray(more)) return [...known, ...more];
  if (isRecord(known) && isRecord(more)) {
    const names = [...new Set([...Object.keys(known), ...Object.keys(more)])];
    return Object.fromEntries(
      names.map((name) => [name, merge(known[name], more[name], isShown, clashes, [...keys, name])]),
    );
  }
  if (known !== more && isShown(known) && isShown(more)) clashes.push(pathOf(keys));
  return isShown(known) || !isShown(more) ? known : more;
}

/** Throws an `ErrandError` for a bad schema, and an `ActionError` if the page does not give what it requires. */
export async function extractData(
  { operator, models }: ExtensionHost,
  instruction: string,
  source: object | undefined,
  signal: AbortSignal,
): Promise<Extraction> {
  const schema = loadSchema(source ?? TEXTS, 'schema');
  const screen = await operator.look(signal);
  if (operator.blindness) throw new ActionError(operator.blindness);
  const page = (await operator.wholePage(signal)) ?? {
    ...screen,
    partial: Boolean(screen.above || screen.below || screen.cut),
  };
  // Addresses would double most pages, so they come only where they may be wanted.
  const lines = textLines(page.nodes, /url|uri|href|link/i.test(instruction + JSON.stringify(schema.json)));
  const text = [page.title, page.location, ...lines.map((line) => line.text)].join('\n').replace(/\\([[\]/|])/g, '$1');
  const isShown = (value: unknown) => typeof value !== 'boolean' && holding(String(value).trim())(text);

  const model = await models.modelFor(ROLE);
  // A character may take a whole token.
  const length = Math.min(
    MAX_PART_LENGTH[model.constrained ? 'embedded' : 'hosted'],
    Math.floor(promptLimit(model.contextWindow) / 2),
  );
  const parts = inParts(lines, length);
  if (parts.length > MAX_PARTS)
    throw new ActionError(message('errors/extract/too-long', { characters: text.length, limit: MAX_PARTS * length }));

  const shape = lenientShape(schema.json);
  // A role's reply is an object.
  const isWrapped = shape.type !== 'object';
  const reply = isWrapped ? z.object({ value: z.unknown().meta(orNull(shape)) }) : z.looseObject({}).meta(shape);
  const ask = roleBinder(models)<object, Record<string, unknown>>({ name: ROLE, reply });
  const question = {
    instruction: userText(operator.redact(instruction)),
    title: escapeTags(page.title),
    parts: parts.length,
  };
  const clashes: string[] = [];
  let found: unknown = shape.type === 'array' ? [] : null;
  for (const [index, part] of parts.entries()) {
    const answer = await ask({ ...question, ...part, part: index + 1 }, signal).catch((error) => {
      throw error instanceof MalformedRoleReply ? new ErrandError('input', error.message) : error;
    });
    found = merge(found, isWrapped ? answer.value : answer, isShown, clashes);
  }

  const { value, missing, faults, parsed } = await fitData(operator.redact(found), schema);
  if (!parsed)
    throw new ActionError(
      message('errors/extract/misfit', { data: shorten(JSON.stringify(value), 1000), missing, faults }),
    );
  const unshown = leavesOf(value).flatMap(([path, leaf]) => (isShown(leaf) ? [] : path));
  return { data: parsed.data, unverified: [...new Set([...unshown, ...clashes])], missing, partial: page.partial };
}
