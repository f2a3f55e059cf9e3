import { z } from 'zod';
import { packageVersion } from '../util/package-root.ts';
import { type Route, type Routes, splitKey } from './route.ts';

function jsonSchema(schema: z.ZodType) {
  // As input, an object allows more fields than it names, and so replies may grow.
  const { $schema: _dialect, ...rest } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return rest;
}

const json = (schema: object) => ({ 'application/json': { schema } });

function operationOf(key: string, { summary, input, reply, status, upload }: Route) {
  const { method, path } = splitKey(key);
  const { properties = {}, required = [] } = jsonSchema(input);
  const inPath = (name: string) => path.split('/').includes(`:${name}`);
  const inBody = (name: string) => method !== 'GET' && !upload && !inPath(name);
  const fields = Object.entries(properties);
  const body = {
    type: 'object',
    properties: Object.fromEntries(fields.filter(([name]) => inBody(name))),
    required: required.filter(inBody),
    additionalProperties: false,
  };
  const content = upload ? { 'application/octet-stream': {} } : json(body);
  return {
    operationId: key.toLowerCase().replace(/\W+(\w)/g, (_, letter: string) => letter.toUpperCase()),
    summary,
    parameters: fields
      .filter(([name]) => !inBody(name))
      .map(([name, schema]) => ({
        name,
        in: inPath(name) ? 'path' : 'query',
        required: required.includes(name),
        schema,
      })),
    requestBody: upload || fields.some(([name]) => inBody(name)) ? { required: true, content } : undefined,
    responses: {
      [status ?? 200]: {
        description: 'Done',
        content: typeof reply === 'string' ? { [reply]: {} } : json(jsonSchema(reply)),
      },
      default: { description: 'Refused', content: json(jsonSchema(z.object({ error: z.string() }))) },
    },
  };
}

export function openApiDocument(routes: Routes): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const [key, route] of Object.entries(routes)) {
    const { method, path } = splitKey(key);
    const template = path.replace(/:(\w+)/g, '{$1}');
    paths[template] = { ...paths[template], [method.toLowerCase()]: operationOf(key, route) };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Errand', version: packageVersion() },
    security: [{ token: [] }],
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    paths,
  };
}
