import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { z } from 'zod';
import { apiRoot, type Connection, type TransportOptions } from './provider.ts';
import { sdkTransport } from './sdk-transport.ts';
import type { Transport } from './transport.ts';

const completion = z.looseObject({
  choices: z.array(z.object({ message: z.unknown().optional(), finish_reason: z.string().nullish() })).optional(),
});

/** A whole completion, restated as a stream of one event. */
async function asStream(response: Response): Promise<Response> {
  const body = await response.text();
  if (/^\s*(data:|event:|:)/.test(body)) return new Response(body);
  let whole: z.output<typeof completion>;
  try {
    whole = completion.parse(JSON.parse(body));
  } catch {
    throw new Error(body.trim() ? 'its answer is not a chat completion; check --base-url' : 'its reply was empty');
  }
  const { message: delta, finish_reason } = whole.choices?.[0] ?? {};
  const choices = [{ delta, finish_reason: finish_reason ?? 'stop' }];
  const event = whole.error ? { error: whole.error } : { choices, usage: whole.usage };
  return new Response(`data: ${JSON.stringify(event)}\n\n`);
}

/** Evens out compatible servers: some ignore a request to stream, and some refuse it or its options. */
export async function compatibleTransport(connection: Connection, options: TransportOptions): Promise<Transport> {
  let streams = true;
  let inOnePiece = false;
  const send: typeof fetch = async (url, init) => {
    const { stream, stream_options, ...plain } = JSON.parse(String(init?.body));
    const streamed = streams;
    const response = await connection.fetch(url, streamed ? init : { ...init, body: JSON.stringify(plain) });
    if (streamed && [400, 422].includes(response.status) && /\bstream/i.test(await response.clone().text())) {
      streams = false;
      return send(url, init);
    }
    inOnePiece = !response.headers.get('content-type')?.includes('event-stream');
    return response.ok && inOnePiece ? asStream(response) : response;
  };
  const settings = { name: 'compatible', apiKey: connection.key, baseURL: apiRoot(connection, ''), includeUsage: true };
  const model = createOpenAICompatible({ ...settings, fetch: send })(connection.id);
  const transport = await sdkTransport(model, connection, options);
  return async (...request) => ({ ...(await transport(...request)), inOnePiece });
}
