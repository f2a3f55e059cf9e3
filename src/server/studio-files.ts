import { existsSync, readFileSync } from 'node:fs';
import type { Context } from 'hono';
import { getMimeType } from 'hono/utils/mime';
import { packagePath } from '../util/package-root.ts';
import { Refusal } from './refusal.ts';

/** The studio's page, or one of its assets. They hold no data, so they need no token. */
export function studioFile(context: Context): Response {
  const asset = /^\/(assets\/\w[\w.-]*)$/.exec(context.req.path)?.[1];
  const path = packagePath('dist', 'studio', asset ?? 'index.html');
  if (!existsSync(path)) {
    throw asset ? new Refusal(404, 'There is no such file.') : new Refusal(503, 'Build the studio: npm run build');
  }
  // An asset's name changes with its content.
  if (asset) context.header('cache-control', 'max-age=31536000, immutable');
  return context.body(readFileSync(path), 200, { 'content-type': getMimeType(path) ?? 'application/octet-stream' });
}
