import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { press } from '../support/agent.ts';
import { action } from '../support/mock-model.ts';
import { says } from '../support/prompts.ts';
import { eventually, startPanel } from './rig.ts';
import { serveShop } from './shop.ts';

const [shop, rig] = await Promise.all([
  serveShop({
    '/links': `<title>Links</title><a href=/help>Help</a> <a href=/report>Report</a> <a href=/help target=_blank>Aside</a>
      <a href=/report target=_blank>Report aside</a> <a href=/invoice.pdf>Invoice</a>
      <a href=/broken>Broken</a> <button onclick="open('/consent', '', 'width=400,height=300')">Connect</button>
      <textarea aria-label=Draft>Dear Bo, thanks</textarea><input type=password value=hunter2>`,
    '/consent': `<title>Consent</title><button onclick="opener.document.body.append('Connected'); window.close()">Agree</button>`,
    '/report': (_request, response) =>
      void response.writeHead(200, { 'content-disposition': 'attachment; filename=report.csv' }).end('a,b'),
    '/invoice.pdf': (_request, response) =>
      void response.writeHead(200, { 'content-type': 'application/pdf' }).end('%PDF-1.1'),
    '/broken': (request) => void request.socket.destroy(),
  }),
  startPanel(['--allow-host', '127.0.0.1']),
]);
afterAll(() => shop.close());
await rig.pair();

const DONE = action('done("Finished")');
const follow = (name) => action(`click(control("link", "${name}"))`);
const screen = (step) => rig.model.prompts[step].split('<screen>').at(-1);
const openLinks = () => rig.visit(`${shop.origin}/links`);

async function finish(task, ...replies) {
  expect(await rig.run(task, [...replies, DONE])).toContain('Finished');
  return rig.turn().innerText();
}

test('back() returns to a page that Chrome had kept alive, and it can be used', async () => {
  await openLinks();
  await finish('There and back', follow('Help'), action('back()'), follow('Help'));
  expect(screen(2)).toContain('Page: Links');
  expect(screen(3)).toContain('Page: Help');
});

test('a pop-up window that closes itself hands the work back, as does a tab that the agent closes', async () => {
  await openLinks();
  await finish('Connect', action(press('Connect')), action(press('Agree')), follow('Aside'), action('close_tab()'));
  expect(screen(1)).toContain('Page: Consent');
  expect(screen(2)).toContain('Connected');
  expect(screen(3)).toContain('Page: Help');
  expect(screen(4)).toContain('Page: Links');
});

test('a tab that the user opens or closes meanwhile is left alone', async () => {
  await openLinks();
  const reply = await rig.hold('Carry on', follow('Help'), DONE);
  const own = await rig.visit(`${shop.origin}/sign-in`, { keep: true });
  expect(await rig.attached()).toEqual(['Links']);
  await own.close();
  reply(action('find("Help")'));
  expect(await rig.ending()).toContain('Finished');
  expect(screen(2)).toContain('Page: Help');
});

test('a download is left to Chrome, and told of', async () => {
  await openLinks();
  await finish('Fetch the report', follow('Report'));
  expect(rig.model.prompts[1]).toContain(says('effects/browser/downloaded-by-browser', { name: 'report.csv' }));
});

test('a download by way of a new tab is not taken for a click that did nothing', async () => {
  await openLinks();
  await finish('Fetch it aside', follow('Report aside'));
  expect(rig.model.prompts[1].split('Fetch it aside').at(-1)).toMatch(/none stayed open|has begun to save/);
});

test('the work goes on past a PDF, whose viewer makes Chrome detach', async () => {
  await openLinks();
  await finish('Open the invoice', follow('Invoice'), action('wait(3)'), action('back()'), follow('Help'));
  expect(screen(2)).toContain('/invoice.pdf');
  expect(screen(4)).toContain('Page: Help');
});

test('a page that fails to load is an error that the agent can get past', async () => {
  await openLinks();
  const shown = await finish('Get past it', follow('Broken'), action(`navigate("${shop.origin}/help")`));
  expect(shown).toContain('ERR_EMPTY_RESPONSE');
  expect(screen(2)).toContain('Page: Help');
});

test('--allow-host holds through the relay', async () => {
  await openLinks();
  shop.hits.length = 0;
  await finish('Stray', action(`navigate("${shop.otherOrigin}/help")`));
  expect(await rig.turn().locator('.call.failed').count()).toBe(1);
  expect(shop.hits).toEqual([]);
});

test('a pop-up on a host that is not allowed is not read', async () => {
  const tab = await openLinks();
  await tab
    .getByText('Aside', { exact: true })
    .evaluate((link, href) => link.setAttribute('href', href), `${shop.otherOrigin}/help`);
  await finish('Stray aside', follow('Aside'));
  expect(rig.model.prompts[1]).toMatch(/localhost.* allowed/);
  expect(rig.model.prompts[1]).not.toContain('weekdays');
});

test('the agent cannot take a tab to the studio', async () => {
  await openLinks();
  const ending = await rig.run('Tune yourself', [action(`navigate("${rig.server.origin}/")`), DONE]);
  expect(ending).toContain('a page that is closed to Errand');
});

test('a selection in a field counts, but not in a password field', async () => {
  const tab = await openLinks();
  await tab.getByLabel('Draft').selectText();
  await finish('Improve this');
  expect(rig.model.prompts[0]).toContain('<selection>\nDear Bo, thanks\n');
  await tab.locator('[type=password]').selectText();
  await finish('And this');
  expect(rig.model.prompts[0]).not.toContain('<selection>');
});

test('a task goes on while the panel is closed, and outlasts a model that takes over a minute', async () => {
  await openLinks();
  const reply = await rig.hold('Take your time', DONE);
  await rig.panel.close();
  await sleep(65_000);
  reply(follow('Help'));
  await eventually(() => rig.model.prompts).toHaveLength(2);
  await rig.openPanel();
  expect(await rig.ending()).toContain('Finished');
});
