import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import axe from 'axe-core';
import { unzipSync } from 'fflate';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { CASES, serveCases } from '../cases/serve-cases.ts';
import { press } from '../support/agent.ts';
import { action } from '../support/mock-model.ts';
import { serveSite } from '../support/site.ts';
import { playThroughRelay } from './relay-cases.ts';
import { eventually, startPanel } from './rig.ts';
import { serveShop } from './shop.ts';

const [shop, rig] = await Promise.all([serveShop(), startPanel()]);
afterAll(() => shop.close());

const DONE = action('done("Finished")');
const SAVE = action(press('<img src=/injected>Save'));
const button = (name) => rig.panel.getByRole('button', { name });
const shown = () => rig.panel.locator('body').innerText();
const openCart = () => rig.visit(`${shop.origin}/sign-in`);

async function expectAccessible() {
  await rig.panel.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light']) {
    await rig.panel.emulateMedia({ colorScheme });
    const { violations } = await rig.panel.evaluate('axe.run()');
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  }
}

test('the zip holds the folder, which asks for three permissions and no host', () => {
  const files = unzipSync(readFileSync(rig.zip));
  for (const name of ['manifest.json', 'worker.js', 'panel.html']) {
    expect(Buffer.from(files[name]).equals(readFileSync(join(rig.folder, name)))).toBe(true);
  }
  const manifest = JSON.parse(Buffer.from(files['manifest.json']));
  expect(manifest.permissions).toEqual(['debugger', 'sidePanel', 'storage']);
  expect(Object.keys(manifest).filter((key) => /host_permissions|content_scripts|externally/.test(key))).toEqual([]);
});

test('a wrong code is refused, and the right one pairs, however it is typed', async () => {
  await rig.pair('0000-0000');
  await eventually(shown).toContain('That is not the code');
  await expectAccessible();
  await rig.pair(` ${rig.code.toLowerCase().replace('-', ' ')} `);
  await eventually(shown).toContain('compatible:mock');
});

test('it finishes a task in a signed-in tab, knowing the selection, and attaches to that tab only, meanwhile', async () => {
  await rig.visit(`${shop.origin}/help`);
  const cart = await rig.visit(`${shop.origin}/sign-in`, { keep: true });
  await eventually(() => rig.panel.locator('.tab').innerText()).toContain('Ann’s cart');
  await cart.locator('#terms').selectText();
  await cart.evaluate(() =>
    addEventListener('input', () => {
      window.marked = document.getAnimations().map(({ effect }) => effect.target.name);
    }),
  );
  expect(await rig.attached()).toEqual([]);

  let marked;
  const reply = await rig.hold(
    'Order this',
    async () => {
      marked = await cart.evaluate(() => window.marked);
      return action(press('Order'));
    },
    (prompt) => action(`done("<b>Number ${/number (\d+)/.exec(prompt)[1]}</b>")`),
  );
  expect(await rig.attached()).toEqual(['Ann’s cart']);
  reply(`<thought>A note first.</thought>${action('type(control("textbox", "Note"), "x")')}`);

  expect(await rig.ending()).toMatch(/^<b>Number 4711<\/b>\s+Done\s+3 steps/);
  expect(shop.hits).toContain('/ordered?note=x');
  expect(marked).toEqual(['note']);
  expect(rig.model.prompts[0]).toContain('<selection>\nReturns within 30 days <\\/selection>\n</selection>');
  expect(await rig.turn().locator('li').allInnerTexts()).toEqual([
    'A note first.',
    'Type “x” in “Note”',
    'Click “Order”',
  ]);
  await eventually(rig.attached).toEqual([]);
  expect(await rig.server.get('/runs')).toMatchObject([{ task: 'Order this', status: 'done' }]);
});

test('the conversation outlasts the panel and a sleeping worker, and an open tab is found, not opened again', async () => {
  await rig.stopWorker();
  await rig.panel.reload();
  await eventually(shown).toContain('Number 4711');
  const tabs = rig.context.pages().length;
  expect(await rig.run('When do they answer?', [action(`open_tab("${shop.origin}/help")`), DONE])).toContain('Done');
  expect(rig.model.prompts[0]).toContain('Earlier task: Order this');
  expect(rig.model.prompts[1]).toContain('We answer on weekdays.');
  expect(rig.context.pages()).toHaveLength(tabs);
});

test('it steers, asks and, under the careful profile, confirms inline', async () => {
  await openCart();
  await button('New chat').click();
  await eventually(shown).toContain('Give Errand a task');
  await rig.panel.getByLabel('Profile').selectOption('careful');
  shop.hits.length = 0;
  const order = action(press('Order'));
  const reply = await rig.hold('Order again', order, order, DONE);
  await rig.say('Be quick');
  await eventually(shown).toMatch(/Be quick\s+Not read yet/);
  reply(action('ask_user("Which colour?")'));
  await rig.panel.getByLabel('Your answer').fill('Teal');
  await expectAccessible();
  await button('Answer').click();
  await button('Decline').click();
  await eventually(() => rig.model.prompts).toHaveLength(3);
  await eventually(() => rig.turn().locator('.call.failed').count()).toBe(1);
  expect(shop.hits).toEqual([]);
  await button('Allow').click();
  expect(await rig.ending()).toContain('Done');
  expect(shop.hits).toEqual(['/ordered?note=']);
  expect(rig.model.prompts[0]).not.toContain('Earlier task');
  expect(rig.model.prompts[2]).toMatch(/Teal/);
  expect(rig.model.prompts[2]).toMatch(/Be quick/);
  await rig.panel.getByLabel('Profile').selectOption('');
});

test('a message that a task ended too soon for is kept, and the task is not resumed in another browser', async () => {
  await openCart();
  const reply = await rig.hold('Order once more', DONE);
  await rig.say('Make it the green one');
  await eventually(shown).toContain('Not read yet');
  reply({ status: 400 });
  await eventually(shown).toMatch(/Make it the green one\s+The task ended before Errand read this/);

  const [{ run }] = await rig.server.get('/runs?limit=1');
  expect((await rig.server.call('POST', `/runs/${run}/resume`)).body.error).toContain('worked in your own browser');
  const studio = await rig.visit(`${rig.server.address}#/history?run=${run}`, { keep: true });
  await studio.getByText('Ask the side panel to go on with it.').waitFor();
  expect(await studio.getByRole('button', { name: 'Resume' }).count()).toBe(0);
  await studio.close();

  await button('Send it as a new task').click();
  await eventually(() => rig.turn().innerText()).toMatch(/^Make it the green one[\s\S]*Done/);
});

test('frames of another site, new tabs and dialogs work through the relay', async () => {
  const site = await serveCases();
  onTestFinished(site.close);
  const hardest = CASES.filter(({ id }) => ['cross-origin-frame', 'new-tab', 'native-dialogs'].includes(id));
  expect(hardest).toHaveLength(3);
  for (const one of hardest) await playThroughRelay(rig, site, one);
});

test('Stop lets go of the tab without waiting for the model, whose late reply does nothing', async () => {
  await openCart();
  const reply = await rig.hold('Save it slowly');
  await button('Stop').click();
  expect(await rig.ending()).toContain('You stopped the task.');
  await eventually(rig.attached).toEqual([]);
  reply(SAVE);
  await eventually(async () => (await rig.server.get('/runs'))[0].status).toBe('stopped');
  expect(shop.hits).not.toContain('/saved');

  await rig.run('Save it now', [SAVE, DONE]);
  expect(shop.hits).toContain('/saved');
  expect(await rig.turn().innerText()).toContain('Click “<img src=/injected>Save”');
});

// No script can press the bar's button, so its event is raised as Chrome raises it.
const cancelBar = () => rig.inWorker(() => chrome.debugger.onDetach.dispatch({}, 'canceled_by_user'));

test.each([
  ['a cancelled debugger bar', cancelBar, 'You cancelled Chrome’s debugging bar'],
  ['a closed tab', (tab) => tab.close(), 'The tab was closed'],
  ['a move to a chrome:// page', (tab) => tab.goto('chrome://version'), 'a page that is closed to Errand'],
  ['a worker that Chrome ends', () => rig.stopWorker(), 'Chrome stopped the extension'],
])('%s stops the task with a plain message', async (name, interrupt, message) => {
  const tab = await rig.visit(`${shop.origin}/help`, { keep: true });
  await rig.hold(`Await ${name}`);
  await interrupt(tab);
  expect(await rig.ending()).toContain(message);
  await eventually(rig.attached).toEqual([]);
  await eventually(async () => (await rig.server.get('/runs'))[0].status).toBe('stopped');
});

test('from a chrome:// page a task gets a new tab, and sees neither that page nor the studio', async () => {
  await rig.visit(rig.server.address);
  await rig.visit('chrome://version', { keep: true });
  await eventually(shown).toContain('A task will get a new tab');
  expect(await rig.run('Find help', [action(`navigate("${shop.origin}/help")`), DONE])).toContain('Done');
  expect(rig.model.prompts[1]).toContain(`Page: Help | ${shop.origin}/help\n`);
});

test('a server that is killed is told of, and the pairing outlasts it until it is revoked', async () => {
  await rig.hold('Await a crash');
  await rig.server.stop('SIGKILL');
  expect(await rig.ending()).toContain('The server went away');
  await eventually(shown).toContain('Errand is not running');
  await eventually(rig.attached).toEqual([]);
  await expectAccessible();
  const belowView = (log) => log.scrollHeight - log.scrollTop - log.clientHeight;
  await eventually(() => rig.panel.getByRole('log').evaluate(belowView)).toBeLessThan(2);

  // Another program takes the port, and is asked for a proof but never given the key.
  const answerBlindly = (_request, response) =>
    void response.writeHead(200, { 'access-control-allow-origin': '*' }).end('{"proofs":[]}');
  const other = await serveSite({ '*': answerBlindly }, Number(rig.server.port));
  await eventually(shown).toContain('does not know this panel');
  await other.close();
  expect(other.hits).not.toContain('/panel/status');

  await rig.serve(rig.server.port);
  await eventually(() => rig.panel.locator('.server').innerText()).toBe('compatible:mock');
  expect(await rig.run('Try again', [DONE])).toContain('Done');

  expect(await rig.command('--unpair')).toBe('Unpaired 1 side panel.\n');
  expect(await rig.run('Once more', [DONE])).toContain('Pair it again');
  await button('Pair again').click();
  await rig.pair();
  await eventually(shown).toContain('That code has run out or been used');
});
