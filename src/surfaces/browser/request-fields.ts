import type { Protocol } from 'devtools-protocol';
import type { OutgoingRequest } from '../../core/request.ts';

type Fields = OutgoingRequest['fields'];

const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.eE+-]*)/g;

/** The browser leaves out the content of files. */
export const bodyOf = ({ postDataEntries = [] }: Protocol.Network.Request): Buffer =>
  Buffer.concat(postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64')));

function flatten(value: unknown, path: string[]): Fields {
  if (typeof value !== 'object' || value === null) return [[path.join('.'), String(value)]];
  return Object.entries(value).flatMap(([key, item]) => flatten(item, [...path, key]));
}

/** Numbers are read as text, so that they keep their spelling. */
const jsonFields = (text: string): Fields =>
  flatten(JSON.parse(text.replace(JSON_TOKEN, (token, number) => (number ? `"${number}"` : token))), []);

export async function fieldsOf(request: Protocol.Network.Request): Promise<Fields> {
  if (request.method === 'GET') return [...new URL(request.url).searchParams];
  const body = bodyOf(request);
  const text = body.toString();
  const [, type = ''] = Object.entries(request.headers).find(([name]) => /^content-type$/i.test(name)) ?? [];
  try {
    // Scripts often send JSON under another type.
    if (/^\s*[[{]/.test(text)) return jsonFields(text);
    const form = await new Response(new Uint8Array(body), { headers: { 'content-type': type } }).formData();
    return [...form].map(([name, value]) => [name, typeof value === 'string' ? value : value.name]);
  } catch {
    return text ? [['', text]] : [];
  }
}
