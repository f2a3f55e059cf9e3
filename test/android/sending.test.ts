import { scriptedModel } from 'errand-agent';
import { expect, test } from 'vitest';
import { action } from '../support/mock-model.ts';
import { ANY, said } from '../support/prompts.ts';
import { NOTES } from './rig/apps.ts';
import { libraryOn, manyNotes, usePhone } from './rig/use-phone.ts';
import { page, view } from './rig/views.ts';

const rig = usePhone({ mcp: false });
const TITLE = 'control("textbox", "Title")';

test('careful asks before every key that may send, however it is spelt, and not before the others', async () => {
  const questions = [];
  const user = { confirm: async (question) => questions.push(question) < 0 };
  const phone = await libraryOn(rig.server.env, { profile: 'careful', user }).open();
  rig.system.launch(NOTES);
  await phone.act('click(control("button", "New note"))');
  expect((await phone.act(`type(${TITLE}, "Milk")\npress("Backspace")\npress("KEYCODE_SPACE")`)).ok).toBe(true);
  const calls = ['KEYCODE_ENTER', 'dpad_center', 'Control+Return', 'Control+s'].map((keys) => `press("${keys}")`);
  for (const call of [...calls, `type(${TITLE}, "Tea\\n")`])
    expect((await phone.act(call)).effects).toContain('said no');
  expect(questions).toHaveLength(5);
});

test('--read-only reads and moves about, and touches nothing that could change something', async () => {
  const phone = await libraryOn(rig.server.env, { readOnly: true }).open();
  expect((await phone.act('open_app("Settings")')).ok).toBe(true);
  expect((await phone.act('read()')).effects).toContain('Bluetooth');
  for (const call of ['click(control("switch", "Bluetooth, Off"))', 'press("KEYCODE_ENTER")']) {
    expect((await phone.act(call)).effects).toMatch(said('errors/read-only-blocked', { what: ANY }));
  }
  expect(rig.system.switches.Bluetooth).toBe(false);
});

test('--read-only scrolls, but does not swipe a slider', async () => {
  const phone = await libraryOn(rig.server.env, { readOnly: true }).open();
  rig.system.open('Sound', () => page(view('SeekBar', [40, 300, 1040, 400], { description: 'Volume', tap() {} })));
  const { effects } = await phone.act('scroll("right", control("slider", "Volume"))');
  expect(effects).toMatch(said('errors/read-only-blocked', { what: 'scroll' }));
  expect(rig.device.runsOf('input')).toEqual([]);
  expect((await phone.act('scroll("top")')).ok).toBe(true);
});

test('scrolling a list is journalled as reading, and swiping a row as a call that may send', async () => {
  rig.system.notes = manyNotes(30);
  rig.system.launch(NOTES);
  const calls = ['scroll("down")', 'scroll("left", control("button", "Note 12"))', 'done("Swiped")'];
  const run = libraryOn(rig.server.env, { model: scriptedModel(calls.map((call) => action(call))) }).start('Swipe.');
  const sends = [];
  for await (const event of run) if (event.type === 'calling') sends.push(Boolean(event.sends));
  expect(sends.slice(0, 2)).toEqual([false, true]);
});
