import type { Context } from 'hono';
import type { z } from 'zod';
import { errorText } from '../core/errors.ts';
import { didYouMean } from '../util/nearest.ts';
import { faultOf } from './field-faults.ts';
import { Refusal } from './refusal.ts';
import type { RouteServices } from './route-services.ts';

const MAX_BODY_BYTES = 2 * 2 ** 20;
/** A sender that is cut off sees a broken connection and not the refusal, so a larger body is read and dropped. */
const MAX_DISCARDED_BYTES = 64 * 2 ** 20;

export interface Route<Input extends z.ZodObject = z.ZodObject, Output = unknown> {
  summary: string;
  /** The path's parameters, together with the query of a GET or the JSON body of any other method. */
  input: Input;
  /** The shape of a JSON reply, or the media type of a `Response`. */
  reply: z.ZodType | string;
  status?: 201;
  /** The body is a file, which the handler takes with `readBytes`, and the input is in the query. */
  upload?: true;
  handle(input: z.output<Input>, services: RouteServices, context: Context): Output | Promise<Output>;
}

/** Keyed by method and path below /api, such as `POST /runs/:run/stop`. */
export type Routes = Record<string, Route>;

type Replied<Reply> = Reply extends z.ZodType ? Readonly<z.output<Reply>> : Response;

/** Holds a handler to the reply that it documents. */
export const route = <Input extends z.ZodObject, Reply extends z.ZodType | string, Output extends Replied<Reply>>(
  definition: Route<Input, Output> & { reply: Reply },
): Route<Input, Output> => definition;

export function splitKey(key: string): { method: string; path: string } {
  const [method = '', path = ''] = key.split(' ');
  return { method, path: `/api${path}` };
}

export async function readBytes({ req }: Context, max: number, tooLarge: string): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of req.raw.body ?? []) {
    size += chunk.length;
    if (size <= max) chunks.push(chunk);
    if (size > MAX_DISCARDED_BYTES) break;
  }
  if (size > max) throw new Refusal(413, tooLarge);
  return Buffer.concat(chunks);
}

async function bodyOf(context: Context): Promise<object> {
  const text = new TextDecoder().decode(
    await readBytes(context, MAX_BODY_BYTES, 'The body is over the limit of 2 MiB.'),
  );
  let body: unknown;
  try {
    body = JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw new Refusal(400, `The body is not JSON: ${errorText(error)}.`);
  }
  if (body && typeof body === 'object' && !Array.isArray(body)) return body;
  throw new Refusal(400, 'The body must be a JSON object.');
}

export async function readInput({ input, upload }: Route, context: Context): Promise<Record<string, unknown>> {
  const { req } = context;
  const given = {
    ...(upload || ['GET', 'HEAD'].includes(req.method) ? req.query() : await bodyOf(context)),
    ...req.param(),
  };
  const known = Object.keys(input.shape);
  const stray = Object.keys(given).find((key) => !known.includes(key));
  if (stray !== undefined) {
    throw new Refusal(400, `This request takes no "${stray.slice(0, 80)}".${didYouMean(stray.slice(0, 80), known)}`);
  }
  const parsed = input.safeParse(given);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.slice(0, 5);
  const sentences = issues.map(({ path, message }) => `"${path.join('.')}": ${message}.`);
  throw new Refusal(400, sentences.join(' '), issues.map(faultOf));
}
