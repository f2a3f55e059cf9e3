// An MCP server that is built with the SDK, behind an OAuth server whose refresh tokens can be used only once.
import { randomUUID } from 'node:crypto';
import { json, text } from 'node:stream/consumers';
import { getRequestListener } from '@hono/node-server';
import { createMcpHandler, McpServer, Server } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { serveSite } from '../support/site.ts';

const said = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });
const string = { type: 'string' };
const needsId = { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] };

const TOOLS = {
  label: { inputSchema: { ...needsId, additionalProperties: string } },
  find: {
    inputSchema: {
      type: 'object',
      oneOf: [
        { properties: { by: { const: 'id' }, id: { type: 'integer' } }, required: ['by', 'id'] },
        { properties: { by: { const: 'mail' }, mail: string }, required: ['by', 'mail'] },
      ],
    },
  },
  ship: {
    inputSchema: {
      ...needsId,
      anyOf: [
        { properties: { street: string }, required: ['street'] },
        { properties: { locker: string }, required: ['locker'] },
      ],
    },
  },
  strict: { inputSchema: needsId },
  misfit: { inputSchema: needsId, outputSchema: needsId, result: { ...said('saved'), structuredContent: { id: 'x' } } },
  bare: { inputSchema: needsId, outputSchema: needsId, result: said('saved') },
  dangling: { inputSchema: needsId, outputSchema: { type: 'object', properties: { id: { $ref: '#/nowhere' } } } },
  write: { inputSchema: { type: 'object', properties: {} } },
};

const send = (response, body, status = 200, headers = {}) =>
  void response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

export async function serveSdk() {
  const state = {
    ran: [],
    access: new Map(),
    refresh: new Map(),
    used: new Set(),
    renewals: 0,
    refusals: 0,
    asked: [],
  };

  function plain() {
    const server = new Server({ name: 'plain', version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler('tools/list', () => ({
      tools: Object.entries(TOOLS).map(([name, { result: _, ...tool }]) => ({ name, ...tool })),
    }));
    server.setRequestHandler('tools/call', ({ params }) => {
      state.ran.push(params.name);
      return TOOLS[params.name].result ?? said(params.arguments);
    });
    return server;
  }

  function checking() {
    const server = new McpServer({ name: 'checking', version: '1' });
    const schema = z.object({ id: z.number() });
    server.registerTool('save', { inputSchema: schema, outputSchema: schema }, () => {
      state.ran.push('save');
      return { ...said('saved'), structuredContent: { id: 'x' } };
    });
    return server;
  }

  const handlers = { plain: createMcpHandler(plain), checking: createMcpHandler(checking) };
  const listener = (fetch) => getRequestListener(fetch, { overrideGlobalObjects: false });

  /** Anyone may list the tools. A call needs a token, and `write` one with that scope. */
  async function guarded(request) {
    const { method, params } = request.method === 'POST' ? await request.clone().json() : {};
    const scope = state.access.get(request.headers.get('authorization')?.slice('Bearer '.length));
    const refuse = (status, fields) =>
      new Response('', {
        status,
        headers: { 'www-authenticate': `Bearer ${fields}, resource_metadata="${new URL('/resource', request.url)}"` },
      });
    if (method === 'tools/call' && !scope) {
      state.refusals++;
      return refuse(401, 'error="invalid_token"');
    }
    if (params?.name === 'write' && !scope.includes('write'))
      return refuse(403, 'error="insufficient_scope", scope="write"');
    return handlers.plain.fetch(request);
  }

  function grant(response, scope) {
    const [access_token, refresh_token] = [randomUUID(), randomUUID()];
    state.access.set(access_token, scope);
    state.refresh.set(refresh_token, scope);
    send(response, { access_token, refresh_token, token_type: 'Bearer', scope });
  }

  const site = await serveSite({
    '/plain': listener((request) => handlers.plain.fetch(request)),
    '/checking': listener((request) => handlers.checking.fetch(request)),
    '/guarded': listener(guarded),
    '/resource': (_, response, { origin }) =>
      send(response, { resource: `${origin}/guarded`, authorization_servers: [origin], scopes_supported: ['read'] }),
    '/.well-known/oauth-protected-resource/guarded': (_, response) =>
      void response.writeHead(307, { location: '/resource' }).end(),
    '/.well-known/oauth-authorization-server': (_, response, { origin }) =>
      send(response, {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      }),
    '/register': async (request, response) => send(response, { ...(await json(request)), client_id: 'client' }, 201),
    '/authorize'(_, response, { searchParams: asked }) {
      const code = state.asked.push(asked.get('scope')) - 1;
      send(response, '', 302, { location: `${asked.get('redirect_uri')}?code=${code}&state=${asked.get('state')}` });
    },
    async '/token'(request, response) {
      const { code, refresh_token: token } = Object.fromEntries(new URLSearchParams(await text(request)));
      if (code) return grant(response, state.asked[code]);
      // A token that comes twice is taken for stolen, and the whole sign-in ends.
      if (state.used.has(token)) for (const tokens of [state.access, state.refresh]) tokens.clear();
      const scope = state.refresh.get(token);
      if (!scope) return send(response, { error: 'invalid_grant' }, 400);
      state.used.add(token);
      state.renewals++;
      await state.beforeRenewal?.();
      grant(response, scope);
    },
  });
  return { ...site, state };
}
