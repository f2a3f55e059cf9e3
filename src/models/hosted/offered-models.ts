import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { CallFailed } from './explain-fault.ts';
import { oneLine } from './fault.ts';
import type { Connection } from './provider.ts';

const LISTING_MS = 10_000;
const MAX_NAMES = 12;

const entries = z.array(z.object({ id: z.string().optional(), name: z.string().optional() }));
const listing = z.union([z.object({ data: entries }), z.object({ models: entries }), entries]);

async function offeredModels(connection: Connection, signal: AbortSignal): Promise<string[]> {
  const request = connection.provider.listing?.(connection);
  if (!request) return [];
  const response = await connection.fetch(request.url, { headers: request.headers, signal });
  const body = listing.parse(await response.json());
  const models = Array.isArray(body) ? body : 'data' in body ? body.data : body.models;
  return models.flatMap(({ id, name }) => (id ?? name)?.replace(/^models\//, '').slice(0, 200) ?? []);
}

/** Adds to the error for an unknown name the models that the provider says it has, the most alike first. */
export async function withOfferedModels(error: unknown, connection: Connection, outer?: AbortSignal): Promise<unknown> {
  if (!(error instanceof CallFailed) || error.topic !== 'name') return error;
  const signal = AbortSignal.any([AbortSignal.timeout(LISTING_MS), ...(outer ? [outer] : [])]);
  // The first error is the one to tell, whatever becomes of this request.
  const names = await offeredModels(connection, signal).catch(() => []);
  if (names.length === 0) return error;
  const nearest = names.toSorted((a, b) => distance(a, connection.id) - distance(b, connection.id)).slice(0, MAX_NAMES);
  const more = names.length > MAX_NAMES ? `, and ${names.length - MAX_NAMES} more` : '';
  return new CallFailed('name', `${error.message} It offers: ${oneLine(nearest.join(', '), connection)}${more}.`);
}
