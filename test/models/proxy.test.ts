import dns from 'node:dns';
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { openEmbedder } from '../../src/models/embeddings/open-embedder.ts';
import { tempDir } from '../support/cli.ts';
import { serveSite } from '../support/site.ts';
import { hostedRig } from './hosted-rig.ts';
import { mockHub } from './mock-hub.ts';
import { DONE, mockProvider, stream, whole } from './mock-provider.ts';
import { tinyModel } from './tiny-model.ts';
import { WIRE_FORMATS } from './wire-formats.ts';

// Every name leads to this machine, so that a server here can stand for one that is not on loopback.
const { lookup } = dns;
vi.spyOn(dns, 'lookup').mockImplementation((_name, ...rest) => lookup('127.0.0.1', ...rest));
const under = (name, origin) => origin.replace('127.0.0.1', name);

const seen = [];
const isKnown = ({ headers }) => headers['proxy-authorization'] === `Basic ${btoa('ann:p@ss%')}`;
const proxy = createServer((request, response) => {
  if (!isKnown(request)) return response.writeHead(407).end();
  seen.push(new URL(request.url).hostname);
  const { method, headers } = request;
  const relay = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
  request.pipe(forward(request.url, { method, headers }, relay));
}).on('connect', (request, socket) => {
  seen.push(`CONNECT ${request.url}`);
  socket.end(`HTTP/1.1 ${isKnown(request) ? 403 : 407} No\r\n\r\n`);
});
await once(proxy.listen(0, '127.0.0.1'), 'listening');
const HOST = `127.0.0.1:${proxy.address().port}`;
const PROXY = `http://ann:p%40ss%@${HOST}`;
afterAll(() => void proxy.close().closeAllConnections());

const { attempt, env } = await hostedRig();
beforeEach(() => void seen.splice(0));
const format = WIRE_FORMATS.compatible;

async function runAt(name) {
  const { origin } = await mockProvider(format, [stream(format.chunks(DONE))]);
  return attempt({ model: format.model, baseUrl: under(name, origin) });
}

test.each([
  ['api.corp.test', { HTTP_PROXY: PROXY }, true],
  ['api.corp.test', { http_proxy: PROXY.replace('http://', ''), NO_PROXY: 'orp.test, corp.test:1' }, true],
  ['api.corp.test', { HTTP_PROXY: PROXY, NO_PROXY: 'other.test, .CORP.test' }, false],
  ['api.corp.test', { ALL_PROXY: PROXY, no_proxy: '*' }, false],
  ['localhost', { HTTP_PROXY: PROXY }, false],
  ['127.0.0.1', { HTTP_PROXY: PROXY }, false],
])('a model at %s with %j goes through the proxy: %s', async (name, variables, isProxied) => {
  Object.assign(env, variables);
  expect((await runAt(name)).answer).toBe('sent');
  expect(seen).toEqual(isProxied ? [name] : []);
});

test.each([
  ['http', 'ann:wrong-word', 407],
  ['https', 'ann:wrong-word', 407],
  ['https', 'ann:p%40ss%', 403],
])('a proxy that refuses %s as %s is named at once, without the password', async (scheme, signIn, status) => {
  env[`${scheme.toUpperCase()}_PROXY`] = `http://${signIn}@${HOST}`;
  const { origin } = await mockProvider(format, []);
  const { error, answer, events } = await attempt({
    model: format.model,
    baseUrl: under('api.test', origin).replace('http', scheme),
  });
  expect(error).toBe('setup');
  expect(answer).toMatch(new RegExp(`the proxy at ${HOST} .*${status}`));
  expect(JSON.stringify(events)).not.toMatch(/wrong-word|p%40ss|"waiting"/);
});

test('a proxy that is no address is refused, and not repeated', async () => {
  env.HTTP_PROXY = 'ftp://ann:secret-word@proxy.test';
  const { error, answer } = await runAt('api.test');
  expect({ error, answer }).toEqual({ error: 'setup', answer: expect.stringMatching(/^HTTP_PROXY must be/) });
  expect(answer).not.toContain('secret-word');
});

test('a model is downloaded through it, with the mirror and the token of `env`', async () => {
  const hub = await mockHub({ 'test/tiny': tinyModel() });
  onTestFinished(hub.close);
  Object.assign(env, { HTTP_PROXY: PROXY, HF_ENDPOINT: under('hub.test', hub.origin), HF_TOKEN: 'hf_own' });
  const { replies } = await attempt({ model: 'local:test/tiny', models: tempDir(), maxSteps: 1, maxOutputTokens: 8 });
  expect(replies).toHaveLength(1);
  expect(seen).toEqual(hub.requests.map(() => 'hub.test'));
  expect(hub.requests[0].authorization).toBe('Bearer hf_own');
});

test('hosted embeddings go through it, and a text that is cut keeps no half of a pair', async () => {
  let sent = '';
  const server = await serveSite({
    async '/v1/embeddings'(request, response) {
      for await (const chunk of request) sent += chunk;
      whole({ data: [{ embedding: [1, 0] }] })(response);
    },
  });
  onTestFinished(server.close);
  const settings = {
    model: 'local',
    embeddings: 'openai:vectors',
    embeddingsUrl: under('vectors.test', server.origin),
  };
  const embedder = await openEmbedder(settings, { env: { ...env, HTTP_PROXY: PROXY }, reporter: { notice() {} } });
  expect(await embedder.embed([`a${'🙂'.repeat(3000)}`])).toHaveLength(1);
  expect(seen).toEqual(['vectors.test']);
  expect(JSON.parse(sent).input[0].isWellFormed()).toBe(true);
});
