import axe from 'axe-core';
import { expect, test } from 'vitest';
import { eventually, startPanel } from '../panel/rig.ts';
import { errand } from '../support/cli.ts';
import { serveStaff } from './staff.ts';

const [{ origin, posts }, rig] = await Promise.all([serveStaff(), startPanel()]);
await rig.pair();

const button = (name) => rig.panel.getByRole('button', { name });

async function beginRecording(task) {
  const page = await rig.visit(origin);
  await rig.panel.getByLabel('Message').fill(task);
  await button('Record').click();
  await eventually(() => rig.turn().innerText()).toContain('Do the job in the tab');
  await page.getByLabel('Name').click();
  await page.keyboard.type('Maya Lind');
  await page.getByRole('button', { name: 'Deactivate' }).click();
  await eventually(() => rig.turn().innerText()).toContain('Click “Deactivate”');
  return page;
}

test('a job that is recorded from the panel is downloaded, kept, and then asked for in the panel', async () => {
  await beginRecording('Deactivate Maya Lind');
  await button('Finish').click();
  expect(await rig.ending()).toContain('# task: Deactivate {{ name }}');
  await eventually(rig.attached).toEqual([]);
  await rig.panel.evaluate(axe.source);
  expect((await rig.panel.evaluate('axe.run()')).violations.map(({ id }) => id)).toEqual([]);
  const link = await rig.panel.getByRole('link', { name: 'Download' }).getAttribute('href');
  expect(await (await fetch(link)).text()).toContain('click(control("button", "Deactivate"))');

  expect(await errand(['scripts', 'keep', 'last'], { env: { ERRAND_HOME: rig.home } })).toMatchObject({ code: 0 });
  expect(await rig.run('Deactivate Ann Lee', [])).toContain('Done');
  expect(await rig.turn().innerText()).toContain('Using the kept script');
  expect(posts).toEqual(['Maya Lind', 'Ann Lee']);
});

test('closing the tab finishes a recording', async () => {
  const page = await beginRecording('');
  await rig.context.newPage();
  await page.close();
  expect(await rig.ending()).toContain('click(control("button", "Deactivate"))');
});
