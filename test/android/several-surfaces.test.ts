import { afterAll, expect, test } from 'vitest';
import { errand } from '../support/cli.ts';
import { action, mockModel } from '../support/mock-model.ts';
import { said } from '../support/prompts.ts';
import { serveSite } from '../support/site.ts';
import { libraryOn, usePhone } from './rig/use-phone.ts';

const rig = usePhone({ mcp: false });
const site = await serveSite({
  '/': '<title>Depot</title><p>Locker 4417</p><form action=/sent><label>Reply <input name=reply></label></form>',
  '/sent': 'Thank you',
});
afterAll(site.close);

test('one task goes from the browser to the phone and back, with its notes, and no id means two things', async () => {
  const model = await mockModel([
    action('remember("The locker is 4417")', 'type(1, "Noted")', 'open_app("Notes")'),
    action('switch_surface("android")', 'click(1)'),
    action('open_app("Notes")'),
    action('click(control("button", "New note"))'),
    (prompt) =>
      action(
        `type(control("textbox", "Title"), "${/locker is (\d+)/.exec(prompt)[1]}")`,
        'click(control("button", "Save"))',
      ),
    action('switch_surface("phone")'),
    action('switch_surface("browser")'),
    action('press("Enter", 1)'),
    action('done("ok")'),
  ]);
  const args = [
    'run',
    'Note the locker on my phone.',
    '--surface',
    'browser,android',
    '--url',
    site.origin,
    ...model.args,
  ];
  const { code } = await errand(args, { env: rig.server.env }).finally(model.close);
  expect([code, rig.system.notes[0].title, site.hits.at(-1)]).toEqual([0, '4417', '/sent?reply=Noted']);

  const screens = model.prompts.map((prompt) => prompt.split('<screen>\n').at(-1));
  expect(screens.map((screen) => screen.split(':')[0]).join(' ')).toBe('Page Page App App App App App Page Page');
  expect(screens.slice(2, 7).join()).not.toContain('[1]');
  expect(model.prompts[1]).toMatch(
    said('errors/other-surface', { call: 'open_app', current: 'browser', surfaces: ['android'] }),
  );
  expect(model.prompts[6]).toMatch(said('errors/no-such-surface', { name: 'phone', surfaces: ['browser', 'android'] }));
  expect(new Set(model.requests.map(({ messages }) => messages[0].content)).size).toBe(1);
});

test('a surface that cannot be opened is named at the start, and the others are let go', async () => {
  const agent = libraryOn(rig.server.env);
  await expect(agent.open({ surface: 'android,browser', browser: '/none' })).rejects.toThrow('/none');
  const alone = await agent.open({ surface: 'android,android' });
  expect((await alone.act('switch_surface("android")')).ok).toBe(false);
  expect((await alone.observe()).text).toContain('test.launcher');
});
