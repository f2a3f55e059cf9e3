import { expect, test } from 'vitest';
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
