import { createHash, randomUUID } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { json, text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { agentRig } from '../support/agent.ts';
import { errand, startErrand } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';
import { says } from '../support/prompts.ts';
import { answer } from './mock-tools.js';
import { calls, mcpFile, told } from './rig.ts';

const send = (response, body, status = 200, headers = {}) =>
  void response
    .writeHead(status, { 'content-type': 'application/json', ...headers })
    .end(typeof body === 'string' ? body : JSON.stringify(body));

const sessions = new Set();

async function serveMcp(request, response) {
  const session = request.headers['mcp-session-id'];
  if (request.method !== 'POST') return send(response, '', 405);
  if (session && !sessions.has(session)) return send(response, '', 404);
  const message = await json(request);
  const headers = message.method === 'initialize' ? { 'mcp-session-id': [...sessions.add(randomUUID())].at(-1) } : {};
  send(response, answer(message) ?? '', message.id === undefined ? 202 : 200, headers);
}

const oauth = { agrees: true, challenge: '', access: '', refresh: '' };
let stream;

const rig = agentRig({
  '/keyed': (request, response) =>
    request.headers['x-api-key'] === 'key-1' ? serveMcp(request, response) : send(response, '', 401),
  '/silent'() {},
  '/sse'(request, response) {
    if (request.method !== 'GET') return send(response, '', 405);
    stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
    stream.write('event: endpoint\ndata: /messages\n\n');
  },
  async '/messages'(request, response) {
    const reply = answer(await json(request));
    send(response, '', 202);
    if (reply) stream.write(`data: ${reply}\n\n`);
  },
  '/private'(request, response, { origin }) {
    if (oauth.access && request.headers.authorization === `Bearer ${oauth.access}`) return serveMcp(request, response);
    send(response, '', 401, { 'www-authenticate': `Bearer resource_metadata="${origin}/resource"` });
  },
  '/resource': (_request, response, { origin }) =>
    send(response, { resource: `${origin}/private`, authorization_servers: [origin] }),
  '/.well-known/oauth-authorization-server': (_request, response, { origin }) =>
    send(response, {
      issuer: origin,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
    }),
  '/register': async (request, response) => send(response, { ...(await json(request)), client_id: 'client-1' }, 201),
  '/authorize'(_request, response, { searchParams }) {
    oauth.challenge = searchParams.get('code_challenge');
    const outcome = oauth.agrees ? 'code=code-1' : 'error=access_denied';
    send(response, '', 302, {
      location: `${searchParams.get('redirect_uri')}?${outcome}&state=${searchParams.get('state')}`,
    });
  },
  async '/token'(request, response) {
    const { code, code_verifier = '', refresh_token } = Object.fromEntries(new URLSearchParams(await text(request)));
    const isProven =
      code === 'code-1' && createHash('sha256').update(code_verifier).digest('base64url') === oauth.challenge;
    if (!isProven && refresh_token !== oauth.refresh) return send(response, { error: 'invalid_grant' }, 400);
    Object.assign(oauth, { access: randomUUID(), refresh: randomUUID() });
    send(response, { access_token: oauth.access, refresh_token: oauth.refresh, token_type: 'Bearer' });
  },
});

const at = (path, more) => ({ url: rig.site.origin + path, ...more });
const echo = (server, word) => `${server}__echo_it("${word}")`;
const echoed = (word) => `Result: {"from":"${word}"}`;

/** A step that makes its call after something has happened at the server. */
const after = (change, call) => () => {
  change();
  return action(call);
};

test('a server is reached with its headers, again when it forgets the session, and over the older transport', async () => {
  const mcpConfig = mcpFile({ shop: at('/keyed', { headers: { 'X-Api-Key': 'key-1' } }), old: at('/sse') });
  const script = calls(
    echo('shop', 'a'),
    after(() => sessions.clear(), echo('shop', 'b')),
    echo('old', 'c'),
  );
  const run = await rig.run(undefined, script, { mcpConfig });
  expect(told(run).slice(0, 3)).toEqual(['a', 'b', 'c'].map(echoed));
  expect(JSON.stringify(run.events)).not.toContain('key-1');
});

test('errand tools list says why each server cannot be used, and shows no key', async () => {
  const file = mcpFile({
    wrong: at('/keyed', { headers: { 'X-Api-Key': 'key-2' } }),
    private: at('/private'),
    astray: at('/nowhere?key=key-2'),
    silent: at('/silent'),
    bare: { url: 'localhost:3000' },
  });
  const { code, stdout } = await errand(['tools', 'list', '--mcp-config', file, '--tool-time', '2']);
  expect(code).toBe(2);
  expect(stdout).toMatch(
    /refused the "headers".*errand tools login private.*HTTP 404.*no answer in 2 s.*http or https address/s,
  );
  expect(stdout).not.toContain('key-2');
});

test('one OAuth sign-in serves later runs, is renewed, and survives a refused second one', async () => {
  const mcpConfig = mcpFile({ crm: at('/private') });
  const [flags, options] = [['crm', '--mcp-config', mcpConfig], { env: { ERRAND_HOME: rig.home } }];
  async function login() {
    const { output, ended } = startErrand(['tools', 'login', ...flags], options);
    await expect.poll(() => output.stderr, { timeout: 30_000 }).toMatch(/\/authorize\S+\n/);
    const address = new URL(/http\S+/.exec(output.stderr)[0]);
    const stray = await fetch(`${address.searchParams.get('redirect_uri')}?code=other&state=other`);
    expect([stray.status, (await fetch(address)).status]).toEqual([404, 200]);
    return ended;
  }
  expect(await login()).toMatchObject({ code: 0, stdout: 'Signed in to "crm".\n' });
  const folder = join(rig.home, 'mcp-sign-ins');
  expect(readdirSync(folder).map((file) => statSync(join(folder, file)).mode & 0o777)).toEqual([0o600]);
  oauth.agrees = false;
  expect(await login()).toMatchObject({ code: 2, stderr: expect.stringContaining('access_denied') });

  const expire = () => Object.assign(oauth, { access: '' });
  const revoke = () => Object.assign(oauth, { access: '', refresh: 'gone' });
  const script = calls(
    echo('crm', 'a'),
    after(expire, echo('crm', 'b')),
    after(expire, echo('crm', 'c')),
    after(revoke, echo('crm', 'd')),
  );
  const said = told(await rig.run(undefined, script, { mcpConfig }));
  expect(said.slice(0, 4)).toEqual([
    ...['a', 'b', 'c'].map(echoed),
    expect.stringContaining(says('errors/tools/server-failed', { server: 'crm', signed_out: true })),
  ]);

  expect((await errand(['tools', 'logout', ...flags], options)).stdout).toContain('Forgot');
  expect(readdirSync(folder)).toEqual([]);
});
