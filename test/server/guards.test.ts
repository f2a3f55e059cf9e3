import { once } from 'node:events';
import { mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { errand, tempDir } from '../support/cli.ts';
import { serve } from './rig.ts';

let server;
const outside = tempDir({ 'suite.yaml': 'tasks: [{ task: Go }]' });

beforeAll(async () => {
  server = await serve(['--embeddings', 'none'], { cwd: tempDir({ 'suite.yaml': 'tasks: [{ task: Go }]' }) });
  mkdirSync(join(server.cwd, '.errand/prompts'), { recursive: true });
  symlinkSync(outside, join(server.cwd, '.errand/prompts/linked'));
  symlinkSync(outside, join(server.cwd, 'linked'));
});
afterAll(() => server.stop());

/** `fetch` would mend the path and refuse the Host header. */
const rawStatus = (path, headers = {}) =>
  new Promise((resolve, reject) => {
    const all = { authorization: `Bearer ${server.token}`, ...headers };
    request({ host: '127.0.0.1', port: server.port, path, headers: all }, (response) =>
      resolve(response.resume().statusCode),
    )
      .on('error', reject)
      .end();
  });

test('every route of the OpenAPI document wants the token', async () => {
  const { paths } = await server.get('/openapi.json');
  expect(paths['/api/runs'].post.requestBody.content['application/json'].schema.required).toEqual(['task']);
  expect(paths['/api/runs/{run}/steer'].post.parameters).toMatchObject([{ name: 'run', in: 'path', required: true }]);
  for (const [path, methods] of Object.entries(paths)) {
    for (const method of Object.keys(methods)) {
      const response = await fetch(server.origin + path.replace(/\{\w+\}/g, '1'), { method: method.toUpperCase() });
      expect(response.status, `${method} ${path}`).toBe(401);
    }
  }
  expect(await rawStatus('/api/runs')).toBe(200);
  expect(await rawStatus('/api/runs', { authorization: `Bearer ${server.token}x` })).toBe(401);
  expect(await rawStatus(`/api/runs?token=${server.token}`, { authorization: '' })).toBe(401);
});

test('refuses a foreign Host or Origin, even with the token', async () => {
  for (const path of ['/', '/api/runs']) {
    expect(await rawStatus(path, { host: `localhost:${server.port}`, origin: `http://localhost:${server.port}` })).toBe(
      200,
    );
    for (const host of ['shop.test', `127.0.0.1.shop.test:${server.port}`])
      expect(await rawStatus(path, { host })).toBe(403);
    for (const origin of ['https://shop.test', 'null', 'http://127.0.0.1:1'])
      expect(await rawStatus(path, { origin })).toBe(403);
  }
});

test("a run's socket wants the token and the server's own origin", async () => {
  const open = (token, origin) =>
    once(
      new WebSocket(`ws://127.0.0.1:${server.port}/api/runs/none/events?after=0`, ['errand', token], { origin }),
      'message',
    );
  await expect(open('wrong', server.origin)).rejects.toThrow('401');
  await expect(open(server.token, 'https://shop.test')).rejects.toThrow('403');
  expect(String(await open(server.token, server.origin))).toContain('There is no run');
});

test('refuses a body over the limit, whether or not its length is declared', async () => {
  const task = 'x'.repeat(2 ** 21);
  expect(await server.call('POST', '/runs', { task })).toEqual({
    status: 413,
    body: { error: 'The body is over the limit of 2 MiB.' },
  });
  const streamed = await fetch(`${server.origin}/api/runs`, {
    method: 'POST',
    headers: { authorization: `Bearer ${server.token}` },
    body: new Blob([task, task]).stream(),
    duplex: 'half',
  });
  expect(streamed.status).toBe(413);
});

test.each([
  ['POST', '/runs', '{"task":', 400, 'not JSON'],
  ['POST', '/runs', '[]', 400, 'a JSON object'],
  ['POST', '/runs', { task: ' ' }, 400, '"task": it is empty'],
  ['POST', '/runs', { task: 'Go', maxStep: 3 }, 400, 'Did you mean "maxSteps"'],
  ['POST', '/runs', { task: 'Go', model: 'antropic:x' }, 400, 'Unknown model'],
  ['POST', '/runs', { task: 'Go', profile: ['carefull'] }, 400, 'no profile'],
  ['POST', '/runs', { task: 'Go', profile: [outside] }, 400, 'not a path'],
  ['POST', '/runs', { task: 'Go', prompts: [outside] }, 400, 'takes no "prompts"'],
  ['POST', '/runs', { task: 'Go', browser: 'other' }, 400, 'takes no "browser"'],
  ['GET', '/runs/nothing/events', undefined, 404, 'no run "nothing"'],
  ['GET', '/runs/..%2F..', undefined, 400, 'the id of a run'],
  ['GET', '/runs/a/screenshots/..%2F..%2Fserver-token.json', undefined, 400, 'step-1.png'],
  ['GET', '/evaluations/..%2Fa-00000000', undefined, 400, 'the id of an evaluation'],
  ['GET', '/experiments/..%2Fa', undefined, 400, 'no experiment'],
  ['GET', '/prompt?name=../config', undefined, 400, 'outside the prompt layers'],
  ['PUT', '/prompt', { name: join(outside, 'a'), text: '', revision: '' }, 400, 'outside the prompt layers'],
  ['PUT', '/prompt', { name: 'linked/a', text: '', revision: '' }, 400, 'outside the prompt layers'],
  ['POST', '/evaluations', { suite: join(outside, 'suite.yaml') }, 400, 'is outside'],
  ['POST', '/evaluations', { suite: 'linked/suite.yaml' }, 400, 'is outside'],
  ['POST', '/evaluations', { suite: 'suite.yaml', compare: [outside] }, 400, 'is outside'],
  ['POST', '/experiments', { name: 'a', variants: ['current', 'browser=other'] }, 400, 'cannot set browser'],
  ['POST', '/knowledge', { paths: [outside] }, 400, 'is outside'],
  ['POST', '/runs', { task: 'Go', rowSchema: 'rows.json' }, 400, '"rowSchema"'],
  ['POST', '/runs', { task: 'Go', schema: { colour: 'blue' } }, 400, 'not a usable JSON Schema'],
  ['POST', '/scripts', { name: '../a', source: 'wait(1)' }, 400, 'expected a name'],
  ['POST', '/scripts', { name: 'a', source: '# nothing' }, 400, 'has no calls'],
  ['GET', '/batches/..%2Fa', undefined, 400, 'the id of a batch'],
  ['POST', '/batches?file=../a.csv', 'name\n', 400, 'a.csv has no rows'],
  ['POST', '/experiments', { name: 'a', variants: ['current', 'rowSchema=a.json'] }, 400, 'cannot set rowSchema'],
  ['GET', '/nothing', undefined, 404, 'no such route'],
])('refuses bad input %#: %s %s', async (method, path, body, status, said) => {
  expect(await server.call(method, path, body)).toEqual({ status, body: { error: expect.stringContaining(said) } });
  expect(readdirSync(outside)).toEqual(['suite.yaml']);
});

test('serves the studio under a policy that lets no inline script run, and no other file', async () => {
  const page = await fetch(server.origin);
  expect(page.headers.get('content-security-policy')).toMatch(/^default-src 'self';(?!.*script-src)/);
  expect(await rawStatus(/src="(.+?)"/.exec(await page.text())[1])).toBe(200);
  expect(await rawStatus('/assets/../../cli.js')).toBe(404);
});

test('says when its port is taken, and replaces its token when told to', async () => {
  const taken = await errand(['serve', '--port', server.port]);
  expect(taken).toMatchObject({ code: 2, stderr: expect.stringContaining(`Port ${server.port} is in use`) });
  const { token, home } = server;
  expect(statSync(join(home, 'server-token.json')).mode & 0o077).toBe(0);
  expect((await server.stop()).code).toBe(0);
  server = await serve(['--new-token'], { home });
  expect(await rawStatus('/api/runs', { authorization: `Bearer ${token}` })).toBe(401);
});
