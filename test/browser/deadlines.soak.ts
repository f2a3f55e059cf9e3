import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { agentRig, press } from '../support/agent.ts';
import { action } from '../support/mock-model.ts';
import { sendingRoutes } from '../support/sending-site.ts';
import { screenOf, startRig } from './rig.ts';

const { site, act, show } = await startRig([], {
  '/silent': () => undefined,
  '/trickle': (_request, response) => {
    response.writeHead(200, { 'content-disposition': 'attachment; filename=feed.log' });
    const timer = setInterval(() => response.write('x'.repeat(5000)), 100);
    response.on('close', () => clearInterval(timer));
  },
});

test('a server that never answers is given up on, and the page stays', async () => {
  await show('<a href="/silent">Silent</a>');
  expect(await act('click(@{Silent})')).toContain('no answer in 30 seconds');
  const reply = await act(`navigate("${site.origin}/silent")`);
  expect(reply).toContain('no answer in 30 seconds');
  expect(screenOf(reply)).toContain('link "Silent"');
});

test('a download that trickles on for ever is cancelled', async () => {
  await show('<a href="/trickle">Feed</a>');
  expect(await act('click(@{Feed})')).toContain('cancelled');
});

test('a page that freezes again and again can be left', async () => {
  await show('<button onclick="setInterval(() => { for (;;); })">Hang</button>');
  expect(await act('click(@{Hang})')).toContain('stopped responding');
  expect(await show('<p>Well again</p>')).toContain('Well again');
});

const taken: string[] = [];
const rig = agentRig(sendingRoutes(taken));

test('a send waits for a yes for longer than any deadline of the browser', async () => {
  const user = { confirm: () => sleep(160_000, true) };
  const runs = ['Form', 'Tab', 'Json', 'Blocking'].map((name) =>
    rig.run('/sender', [action(press(name)), action('done("ok")')], { confirmSubmit: true, user }),
  );
  for (const { events, evidence } of await Promise.all(runs)) {
    expect(events.find(({ type }) => type === 'called')).toMatchObject({ ok: true });
    expect(evidence.sent).toMatchObject([{ status: expect.any(Number) }]);
  }
  expect(taken).toHaveLength(4);
});
