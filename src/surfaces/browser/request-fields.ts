import type { Protocol } from 'devtools-protocol';
import { parseJson } from '../../core/numeral.ts';
import { flatFields, type OutgoingRequest } from '../../core/request.ts';

type Fields = OutgoingRequest['fields'];

/** The browser leaves out the content of files. */
export const bodyOf = ({ postDataEntries = [] }: Protocol.Network.Request): Buffer =>
  Buffer.concat(postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64')));

export async function fieldsOf(request: Protocol.Network.Request): Promise<Fields> {
  if (request.method === 'GET') return [...new URL(request.url).searchParams];
  const body = bodyOf(request);
  const text = body.toString();
  const [, type = ''] = Object.entries(request.headers).find(([name]) => /^content-type$/i.test(name)) ?? [];
  try {
    // Scripts often send JSON under another type.
    if (/^\s*[[{]/.test(text)) return flatFields(parseJson(text));
    const form = await new Response(new Uint8Array(body), { headers: { 'content-type': type } }).formData();
    return [...form].map(([name, value]) => [name, typeof value === 'string' ? value : value.name]);
  } catch {
    return text ? [['', text]] : [];
  }
}
