import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { serveSite } from '../support/site.ts';

export const KEY = 'test-key-0123456789';
export const DONE = '<action>done("sent")</action>';

/** A key for each provider, and what else the clouds need. */
export const providerEnv = () => ({
  ...Object.fromEntries(
    ['ANTHROPIC', 'OPENAI', 'GOOGLE_GENERATIVE_AI', 'AZURE', 'OPENROUTER'].map((name) => [`${name}_API_KEY`, KEY]),
  ),
  AWS_BEARER_TOKEN_BEDROCK: KEY,
  AWS_REGION: 'eu-west-1',
  CLOUDSDK_AUTH_ACCESS_TOKEN: KEY,
  GOOGLE_CLOUD_PROJECT: 'shop',
});

export const stream = (chunks) => (response) =>
  response
    .writeHead(200, { 'content-type': 'text/event-stream' })
    .end(Buffer.concat(chunks.map((chunk) => Buffer.from(chunk))));
export const whole =
  (body, status = 200, headers = {}) =>
  (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
export const refuse = (status, message, headers) => whole({ error: { message } }, status, headers);

/** Why the real service would answer 400, by its docs and its SDK's source. */
function objection(model, source, body) {
  const count = (pattern) => source.match(pattern)?.length ?? 0;
  const turns = (body.messages ?? body.contents ?? body.input).filter(({ role }) => !/system|developer/.test(role));
  const isPlainServer = /^(compatible|ollama)/.test(model);
  const objections = {
    // JSON.stringify escapes a surrogate only if it has no partner.
    'The request body is not valid JSON: no low surrogate in string': /(?<!\\)\\ud[89a-f]/i.test(source),
    'Conversation roles must alternate': turns.some(({ role }, index) => (role === 'user') !== (index % 2 === 0)),
    'Message content must be a string':
      isPlainServer && !source.includes('image_url') && turns.some(({ content }) => typeof content !== 'string'),
    'A maximum of 4 blocks may be marked': count(/"(cache_control|cachePoint)"/g) > 4,
    'prompt_cache_breakpoint is not supported on this model':
      /"prompt_cache_(breakpoint|options)"/.test(source) && !/gpt-(6|5\.6)/.test(model),
    'Extra inputs are not permitted: cache_control': isPlainServer && count(/"cache_control"/g) > 0,
    'Unrecognized request argument supplied: store': model.startsWith('azure') && 'messages' in body && 'store' in body,
    "'minimal' is not a supported thinking level": /gemini-3\.8/.test(model) && source.includes('"minimal"'),
    'This model takes only adaptive thinking':
      /sonnet-5-5/.test(model) && /"thinking":\{"type":"(enabled|disabled)"/.test(source),
    'This model does not support adaptive thinking': /-4-5/.test(model) && /"adaptive"|"effort"/.test(source),
  };
  return Object.keys(objections).find((reason) => objections[reason]);
}

/** A provider that gives `answers` in order, and the last one from then on, to the requests that it does not refuse. */
export async function mockProvider({ model, path }, answers, routes = {}) {
  const requests = [];
  const server = await serveSite({
    '/api/show': (_, response) =>
      whole({ model_info: { 'general.architecture': 'qwen3', 'qwen3.context_length': 12_000 } })(response),
    async [path](request, response) {
      const source = await text(request);
      const body = JSON.parse(source);
      const reason = objection(model, source, body);
      requests.push({ at: Date.now(), url: request.url, headers: request.headers, body, source, refused: reason });
      (reason ? refuse(400, reason) : (answers[requests.length - 1] ?? answers.at(-1)))(response, body);
    },
    ...routes,
  });
  onTestFinished(server.close);
  return { ...server, requests };
}
