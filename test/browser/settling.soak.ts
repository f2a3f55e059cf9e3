import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { said } from '../support/prompts.ts';
import { screenOf, startRig } from './rig.ts';

const { act, page, show } = await startRig([], {
  '/slow': () => sleep(300, 'slow answer'),
  '/never': () => undefined,
  '/late.js': async (_request, response) => {
    await sleep(300);
    response.writeHead(200, { 'content-type': 'text/javascript' }).end('finish()');
  },
  '/deferred.js': async (_request, response) => {
    await sleep(5000);
    response.writeHead(200, { 'content-type': 'text/javascript' }).end('document.body.append("Finished")');
  },
  '/hop': '<script>setTimeout(() => location.replace("/end"), 100)</script>',
  '/end': () => sleep(300, '<p>Finished, at the end of the chain</p>'),
});

const withButton = (code, more = '') =>
  show(`<button onclick="start()">Go</button><p id="out">Waiting for a click on the button</p>
    <script>const finish = () => { out.textContent = 'Finished' }; async function start() { ${code} }; ${more}</script>`);

const STARTED = {
  'a timer, then a request, then a timer': `setTimeout(() => fetch('/slow').then(() => setTimeout(finish, 150)), 200)`,
  'two sleeps': 'for (const n of [1, 2]) await new Promise((wake) => setTimeout(wake, 200)); finish()',
  XMLHttpRequest: `const request = new XMLHttpRequest(); request.onload = finish; request.open('GET', '/slow'); request.send()`,
  'code that is loaded late': `import('/late.js')`,
  'a transition': `out.ontransitionend = finish; out.style = 'transition: opacity .4s; opacity: .9'`,
  'an animation by script': `let left = 0; const step = () => { out.style.marginLeft = ++left + 'px'; left < 8 ? requestAnimationFrame(step) : finish() }; step()`,
  'a redirect by script': `location = '/hop'`,
  'a new frame': `document.body.append(Object.assign(document.createElement('iframe'), { src: '/end' }))`,
};

test.each(Object.entries(STARTED))('a click waits for %s', async (_name, code) => {
  await withButton(code);
  expect(screenOf(await act('click(@{Go})'))).toContain('Finished');
});

test('a page that already shows its content is still waited for until its deferred scripts have run', async () => {
  expect(
    await show('<script defer src="/deferred.js"></script><p>Welcome to the shop, where all is ready</p>'),
  ).toContain('Finished');
});

test('a click does not wait for polling, a clock or a long timer', async () => {
  await withButton(
    `setTimeout(finish, 4000); setInterval(() => fetch('/never'), 2000)`,
    `(function poll() { setTimeout(() => { fetch('/slow'); poll() }, 100) })()`,
  );
  expect(await act('click(@{Go})')).not.toMatch(/Finished|still loading/);
});

test('a ticking clock is not taken for the effect of a click', async () => {
  await withButton('', `setInterval(() => { out.textContent = 'Tick ' + Date.now() }, 20)`);
  await act('wait(0.3)');
  expect(await act('click(@{Go})')).toMatch(/^Nothing changed/);
});

test('a request that is never answered ends the wait, and that is said', async () => {
  await withButton(`fetch('/never')`);
  expect(await act('click(@{Go})')).toMatch(said('effects/browser/still-loading'));
});

test('a form that is submitted stops the calls queued behind it', async () => {
  await show(`<form action="${page('<p>Thank you for your order today</p>')}"><input aria-label="Name"></form>`);
  const reply = await act('type(@{Name}, "Ann\\n")\ntype(@{Name}, "Bob")');
  expect(reply).toContain('Thank you');
  expect(reply).not.toContain('is gone');
});
