import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { serve } from '../server/rig.ts';
import { errand } from '../support/cli.ts';

const server = await serve();
afterAll(() => server.stop());

const OURS = `chrome-extension://${'a'.repeat(32)}`;
const OTHER = `chrome-extension://${'b'.repeat(32)}`;

async function newCode() {
  const { stdout } = await errand(['extension'], { env: { ERRAND_HOME: server.home } });
  expect(stdout).toContain(join('dist', 'extension'));
  return /^ +(\w{4}-\w{4})$/m.exec(stdout)[1];
}

async function post(path, body, origin = OURS) {
  const init = { method: 'POST', headers: origin ? { origin } : {}, body: JSON.stringify(body) };
  const response = await fetch(`${server.origin}/panel/${path}`, init);
  return { status: response.status, ...(await response.json()) };
}

const connect = (key, options = {}) =>
  new WebSocket(`ws://127.0.0.1:${server.port}/panel/relay`, ['errand-panel-1', key], { origin: OURS, ...options });

test('a code ends after ten minutes or five wrong tries', async () => {
  const code = await newCode();
  const path = join(server.home, 'panel', 'code.json');
  const offer = JSON.parse(readFileSync(path, 'utf8'));
  expect((offer.expires - Date.now()) / 60_000).toBeCloseTo(10, 0);
  writeFileSync(path, JSON.stringify({ ...offer, expires: Date.now() - 1 }));
  expect((await post('pair', { code })).error).toContain('run out');

  writeFileSync(path, JSON.stringify(offer));
  for (let tries = 0; tries < 5; tries++) expect((await post('pair', { code: '1' })).error).toContain('not the code');
  expect((await post('pair', { code })).error).toContain('run out');
});

test('only an extension can pair, and its key opens the relay for it alone, and not the API', async () => {
  const code = await newCode();
  for (const origin of ['', 'null', 'https://shop.test', server.origin]) {
    expect((await post('pair', { code }, origin)).status).toBe(403);
  }
  expect((await post('pair', { code: 5 })).status).toBe(400);
  expect((await post('pair', { code: 'x'.repeat(2000) })).status).toBe(413);
  const { key } = await post('pair', { code });
  expect(await post('status', { key })).toMatchObject({ status: 200, profiles: expect.arrayContaining(['careful']) });
  expect((await post('status', { key }, OTHER)).status).toBe(401);
  expect((await server.call('GET', '/runs', undefined, { authorization: `Bearer ${key}` })).status).toBe(401);

  const refusal = async (...given) => (await once(connect(...given), 'error'))[0].message.slice(-3);
  expect(await refusal('wrong')).toBe('401');
  expect(await refusal(key, { origin: OTHER })).toBe('401');
  expect(await refusal(key, { origin: 'https://shop.test' })).toBe('403');
  expect(await refusal(key, { headers: { host: 'shop.test' } })).toBe('403');

  const start = (more) => `!${JSON.stringify({ type: 'start', task: 'Go', conversation: 'chat', ...more })}`;
  for (const [frame, answer] of [
    ['not JSON', 'cannot read the panel'],
    ['null', 'cannot read the panel'],
    [start({ profile: '../elsewhere' }), 'cannot read the panel'],
    [start({ profile: 'carefull' }), 'There is no profile'],
    [start({ task: ' ' }), 'The task is empty'],
  ]) {
    const socket = connect(key);
    let last;
    socket.on('open', () => socket.send(frame)).on('message', (data) => (last = String(data)));
    await once(socket, 'close');
    expect(last).toContain(answer);
  }
});
