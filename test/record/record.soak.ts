import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { errand, startErrand, tempDir } from '../support/cli.ts';
import { selectText, startPerson } from './rig.ts';
import { serveOffice } from './site.ts';

vi.setConfig({ testTimeout: 120_000 });

const { origin, posts } = await serveOffice();
const { cdp, context, errand: library, home, record, replay } = await startPerson();
const PATIENTLY = { timeout: 30_000 };

beforeEach(() => void posts.splice(0));

const button = (page, name) => page.getByRole('button', { name, exact: true });
const names = (calls) =>
  calls.filter((line) => !/^(#|expect|arrived|sent)/.test(line)).map((line) => /^[\w ]+/.exec(line)[0].trim());

/** Replays the script, and expects the site to get what it got from the person. */
async function expectSameAgain(count, options) {
  await expect.poll(() => posts.length, PATIENTLY).toBe(count);
  const recorded = posts.splice(0);
  const { status, answer } = await replay(options);
  expect(status, `${answer}\n${readFileSync(join(home, 'job.py'))}`).toBe('done');
  expect(posts).toEqual(recorded);
}

test('a form becomes a script with parameters, a secret, a check and a result', async () => {
  const { script, calls, run } = await record(
    `${origin}/sign-in`,
    async (page) => {
      await page.getByLabel('User').click();
      await page.keyboard.type('clerk');
      await page.keyboard.press('Tab');
      await page.keyboard.type('t0p-Secret!\n');
      await page.getByLabel('Customer').click();
      await page.keyboard.type('Mayx');
      await page.keyboard.press('Backspace');
      await page.keyboard.type('a Lind');
      await page.keyboard.press('Tab');
      await page.keyboard.press('ArrowDown');
      await page.getByText('Gift wrap').click();
      await page.keyboard.press('Tab');
      await page.keyboard.press('ArrowDown');
      await page.getByLabel('Day').fill('2027-03-04');
      await page.getByLabel('Note').click();
      await page.keyboard.type('Ring twice\nthen wait');
      await button(page, 'Order').click();
      await selectText(page, page.getByText('Thanks'));
      await page.keyboard.press('Alt+Shift+C');
      await selectText(page, page.getByText('A-1042'));
      const { x, y } = await page.getByText('A-1042').boundingBox();
      await page.mouse.click(x + 30, y - 22, { delay: 30 });
    },
    { task: 'Order a Large one for Maya Lind' },
  );
  expect(script).toContain('# task: Order a {{ size }} one for {{ customer }}');
  expect(calls.filter((line) => line.includes('"Customer"'))).toEqual([
    'type(control("textbox", "Customer"), customer)',
  ]);
  expect(script).toContain('type_secret(control("textbox", "Password"), "PASSWORD")');
  const folder = join(home, 'runs', run);
  for (const text of [script, ...readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))])
    expect(text).not.toContain('t0p-Secret');

  posts.splice(0);
  const env = { ERRAND_SECRET_PASSWORD: 'an0ther-Secret' };
  const args = ['replay', join(home, 'job.py'), '--set', 'customer=Ann Lee', '--set', 'size=Huge'];
  expect(await errand(args, { env })).toMatchObject({ code: 0, stdout: 'A-1043\n' });
  expect(posts).toEqual([
    'user=clerk&password=an0ther-Secret',
    'customer=Ann+Lee&size=Huge&gift=on&by=van&day=2027-03-04&note=Ring+twice%0D%0Athen+wait',
  ]);
});

test('every kind of click, key, dialog, upload and editor is done again', async () => {
  const files = tempDir({ 'a.txt': 'a', 'b.txt': 'b' });
  const { missed } = await record(`${origin}/widgets`, async (page) => {
    page.on('dialog', (dialog) => (dialog.type() === 'prompt' ? dialog.accept('Report') : dialog.dismiss()));
    await page.getByText('File', { exact: true }).hover();
    await button(page, 'Export').click();
    await button(page, 'Open').dblclick();
    await button(page, 'Menu').click({ button: 'right' });
    await button(page, 'Extend').click({ modifiers: ['Shift'] });
    await button(page, 'Vanish').click();
    await button(page, 'Rename').click();
    await button(page, 'Delete').click();
    for (const [opener, file] of [
      [button(page, 'Attach'), 'a.txt'],
      [page.getByLabel('Photo'), 'b.txt'],
    ]) {
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), opener.click()]);
      await chooser.setFiles(join(files, file));
    }
    await page.getByLabel('Story').click();
    await page.keyboard.type('Once\nTwice');
    await button(page, 'Publish').press('Enter');
    await page.getByLabel('Chat').click();
    await page.keyboard.type('Hello\nAgain\n');
    await page.locator('#sealed').click({ position: { x: 20, y: 8 } });
    await page.keyboard.type('X-17\n');
    await page.keyboard.press('Control+k');
    await page.getByText('Card').dragTo(page.getByLabel('Done'));
  });
  expect(missed).toEqual([]);
  await expectSameAgain(15, { allowPath: files });
});

test('frames of other sites, tabs, the address bar and the back button are followed', async () => {
  const { calls } = await record(`${origin}/frames`, async (page) => {
    const inner = page.frameLocator('iframe');
    await inner.getByLabel('Holder').fill('Maya Lind');
    await button(inner, 'Save').click();
    const [help] = await Promise.all([page.waitForEvent('popup'), page.getByText('Help').click()]);
    await button(help, 'Helpful').click();
    await page.bringToFront();
    await page.getByText('Next').click();
    await button(page, 'Return').click();
    await button(page, 'Save').click();
    await page.goto(`${origin}/next?typed`);
    await page.reload();
    await button(page, 'Note').click();
    await page.goBack({ waitUntil: 'commit' });
    await button(page, 'Save').click();
    const own = await context.newPage();
    await own.goto(`${origin}/help?own`);
    await button(own, 'Helpful').click();
  });
  expect(names(calls).join(' ')).toBe(
    'type click click click switch_tab click click click navigate reload click back click open_tab click',
  );
  await expectSameAgain(6);
});

test('additions, tags, a mask and questions about leaving are done again', async () => {
  const { script } = await record(`${origin}/draft`, async (page) => {
    page.on('dialog', (dialog) => dialog.accept());
    await page.getByLabel('Notes').click();
    await page.keyboard.press('Control+End');
    await page.keyboard.type(' New ones.');
    await page.getByLabel('Tags').click();
    await page.keyboard.type('red,blue,');
    await page.getByLabel('Phone').click();
    await page.keyboard.type('5550101');
    await button(page, 'Keep').click();
    await page.getByText('Leave').click();
    await button(page, 'Note').click();
    await page.goto(`${origin}/draft`);
    await button(page, 'Keep').click();
    await page.goto(`${origin}/help`);
    await button(page, 'Helpful').click();
  });
  expect(script).toContain('append=True');
  await expectSameAgain(6);
});

test('a page cannot forge a step, and a tab that was open before is not watched', async () => {
  const [earlier] = context.pages();
  await earlier.goto(`${origin}/help`);
  const { calls } = await record(`${origin}/forger`, async (page) => {
    await button(page, 'Look').click();
    await expect.poll(() => page.getByLabel('Payee').inputValue()).toBe('Mallory');
    await button(earlier, 'Helpful').click();
  });
  expect(calls.filter((line) => !line.startsWith('expect'))).toEqual(['click(control("button", "Look"))']);
});

test('what no call can do again is said, and stops a replay', async () => {
  const { missed } = await record(`${origin}/drawing`, async (page) => {
    await page.getByText('Some words').click();
    await page.locator('canvas').click();
    await button(page, 'Save').click();
  });
  expect(missed).toEqual([expect.stringContaining('canvas')]);
  posts.splice(0);
  expect(await replay()).toMatchObject({ status: 'failed', answer: expect.stringContaining('Not recorded') });
  expect(posts).toEqual([]);
});

test.each(['SIGINT', 'tab'])('the command writes its script when it is ended by %s', async (ending) => {
  const cwd = tempDir();
  const opened = context.waitForEvent('page');
  const { child, output, ended } = startErrand(['record', '--url', `${origin}/next`, '--cdp', cdp, '--out', 'a.py'], {
    cwd,
  });
  await expect.poll(() => output.stderr, PATIENTLY).toMatch(/^Recording/m);
  const page = await opened;
  await button(page, 'Note').click();
  if (ending === 'tab') await page.close();
  else child.kill(ending);
  expect(await ended).toMatchObject({ code: 0, stdout: '' });
  expect(readFileSync(join(cwd, 'a.py'), 'utf8')).toContain('click(control("button", "Note"))');
  await page.close();
});

test('a file that cannot be written is refused before the person begins', async () => {
  await expect(library.record({ url: origin, cdp, out: home }).ready).rejects.toThrow('is a folder');
  await expect(library.record({ out: join(home, 'a.py') }).ready).rejects.toThrow('--url');
});
