import { describe, expect, test } from 'vitest';
import { errand, tempDir } from '../support/cli.ts';
import { action, mockModel } from '../support/mock-model.ts';
import { ANY, said } from '../support/prompts.ts';
import { BANK, LAUNCHER, NOTES, SETTINGS } from './rig/apps.ts';
import { ANDROID, idOf, manyNotes, usePhone } from './rig/use-phone.ts';
import { label, page, recycler, view } from './rig/views.ts';

const rig = usePhone();

test('a task across two apps is done, with the card of the app in front', async () => {
  const text = "a b; echo $(id) 'q' %s";
  const model = await mockModel([
    action('open_app("Notes")'),
    action('click(control("button", "New note"))'),
    action(
      'type(control("textbox", "Title"), "Shell")',
      `type(control("textbox", "Note"), "${text}")`,
      'click(control("button", "Save"))',
    ),
    action('open_app("settings")'),
    action('click(control("switch", "Bluetooth, Off"))'),
    action('done("Saved and switched on")'),
  ]);
  const home = tempDir({ 'prompts/cards/notes.md': `---\nmatch: ["${NOTES}"]\n---\nA note needs a title.\n` });
  const result = await errand(['run', 'Save a note, then turn on Bluetooth.', ...ANDROID, ...model.args], {
    env: { ...rig.server.env, ERRAND_HOME: home },
  }).finally(model.close);

  expect(result).toMatchObject({ code: 0, stdout: 'Saved and switched on\n' });
  expect(rig.system.notes[0]).toEqual({ title: 'Shell', body: text });
  expect(rig.system.switches.Bluetooth).toBe(true);
  expect(model.prompts.map((prompt) => prompt.includes('A note needs a title.'))).toEqual([
    false,
    true,
    true,
    true,
    false,
    false,
  ]);
});

describe('the screen', () => {
  test('gives the app, keyboard and date, and rows with their labels and switches', async () => {
    const screen = (await rig.show(SETTINGS)).replace(/\[\d+\]/g, '[n]').split('\n');
    expect(screen[0]).toMatch(
      /^App: Settings \| com\.android\.settings \| keyboard hidden \| \w{3} \d{4}-\d\d-\d\d \d\d:\d\d$/,
    );
    expect(screen.slice(1)).toEqual(['Settings', '[n] switch "Wi-Fi, On" checked', '[n] switch "Bluetooth, Off"']);
  });

  test("keeps a control's id when its summary changes or it moves, and gives a recycled row a new one", async () => {
    const wifi = idOf(await rig.show(SETTINGS), 'Wi-Fi');
    expect(await rig.act(`click(${wifi})`)).toContain(`[${wifi}] switch "Wi-Fi, Off"`);

    rig.system.notes = manyNotes(30);
    const before = await rig.show(NOTES);
    const after = (await rig.act('scroll("down")')).split('App: ').at(-1);
    const rowOf = (screen, title) => screen.split('\n').find((line) => line.includes(`"${title}"`));
    expect(rowOf(after, 'Note 1')).toBeUndefined();
    expect(rowOf(after, 'Note 9')).toBe(rowOf(before, 'Note 9'));
    for (const id of rowOf(after, 'Note 12').match(/\[\d+\]/g)) expect(before).not.toContain(id);
  });

  test('tells rows apart that all start with the same label', async () => {
    const [list, opened] = [{ offset: 0 }, []];
    const row = (index, y) =>
      view('LinearLayout', [0, y, 1080, y + 200], { tap: () => opened.push(index) }, [
        view('ImageView', [0, y, 200, y + 200], { description: 'Avatar' }),
        label(`Chat ${index}`, [220, y, 900, y + 200]),
      ]);
    rig.system.open('Chats', () => page(recycler(list, [0, 0, 1080, 2000], 30, 200, row)));
    const id = idOf(await rig.mcp.observe(), 'Avatar, Chat 5');
    list.offset = 600;
    await rig.act(`click(${id})`);
    expect(opened).toEqual([5]);
  });

  test.each([28, 34])('shows a dialog in front, and the keyboard opening and closing, at API %i', async (api) => {
    rig.system.api = api;
    await rig.show(NOTES);
    expect(await rig.act('long_press(control("button", "Packing"))')).toContain('In front: dialog\nDelete Packing?');
    await rig.act('click(control("button", "Delete"))');
    expect(rig.system.notes.map(({ title }) => title)).toEqual(['Groceries']);

    await rig.act('click(control("button", "New note"))');
    expect(await rig.act(`click(${idOf(await rig.mcp.observe(), '(?:Note|body)')})`)).toContain('| keyboard shown |');
    expect(await rig.act('back()')).toMatch(said('effects/android/keyboard', { shown: false }));
  });
});

describe('touch', () => {
  test('a tap on a row misses the button in its middle', async () => {
    await rig.show(NOTES);
    expect(await rig.act('click(control("button", "Groceries"))')).toContain('Oats and pears');
    expect(rig.system.notes[0].starred).toBeUndefined();
  });

  test('a tap follows a control that has moved since it was seen', async () => {
    const screen = await rig.show(NOTES);
    const star = /"Packing" \| \[(\d+)\]/.exec(screen)[1];
    rig.system.notes.unshift({ title: 'Synced', body: '' });
    await rig.act(`click(${star})`);
    expect(rig.system.notes.filter(({ starred }) => starred).map(({ title }) => title)).toEqual(['Packing']);
  });

  test('nothing is tapped where a control has gone, also if screenshots are always black', async () => {
    for (const screencap of [undefined, () => ({ stdout: 'black' })]) {
      rig.system = Object.assign(rig.device.reset(), { faults: { screencap } });
      await rig.show(SETTINGS);
      const id = idOf(await rig.show(NOTES), 'Groceries');
      rig.system.notes.shift();
      const { text, runs } = await rig.during(`click(${id})`, 'input');
      expect(text).toMatch(said('errors/android/gone', { id }));
      expect(runs).toEqual([]);
    }
  });

  test('a disabled control is refused', async () => {
    await rig.show(NOTES);
    await rig.act('click(control("button", "New note"))');
    expect(await rig.act('click(control("button", "Save"))')).toMatch(said('errors/android/disabled', { id: ANY }));
    expect(rig.system.notes).toHaveLength(2);
  });

  test('a row is dragged onto another', async () => {
    await rig.show(NOTES);
    await rig.act('drag(control("button", "Groceries"), control("button", "Packing"))');
    expect(rig.system.notes.map(({ title }) => title)).toEqual(['Packing', 'Groceries']);
  });

  test('scrolling past the end is an error', async () => {
    rig.system.notes = manyNotes(30);
    await rig.show(NOTES);
    expect(await rig.act('scroll("up")')).toMatch(said('errors/android/cannot-scroll', { direction: 'up' }));
  });

  test('several keys are pressed in turn, spelt as on other surfaces', async () => {
    await rig.show(NOTES);
    expect((await rig.during('press("pgdn Ctrl + A Del KEYCODE_DEL")', 'input')).runs).toEqual([
      ['keyevent', 'KEYCODE_PAGE_DOWN'],
      ['keycombination', 'KEYCODE_CTRL_LEFT', 'KEYCODE_A'],
      ['keyevent', 'KEYCODE_FORWARD_DEL'],
      ['keyevent', 'KEYCODE_DEL'],
    ]);
    const { text, runs } = await rig.during(`press("${'Tab '.repeat(51)}")`, 'input');
    expect([text, runs]).toEqual([expect.stringMatching(said('errors/android/too-many-keys', { limit: 50 })), []]);
  });

  test('keys go by their everyday names, and one that is unknown or too new is explained', async () => {
    await rig.show(NOTES);
    expect((await rig.during('press("ArrowDown")\npress("Control+a")\nhome()', 'input')).runs).toEqual([
      ['keyevent', 'KEYCODE_DPAD_DOWN'],
      ['keycombination', 'KEYCODE_CTRL_LEFT', 'KEYCODE_A'],
      ['keyevent', 'KEYCODE_HOME'],
    ]);
    expect(await rig.act('press("Entr")')).toMatch(said('errors/android/unknown-key', { key: 'Entr', match: 'Enter' }));
    for (const api of [28, 31, 32]) {
      rig.system.api = api;
      const { text, runs } = await rig.during('press("Tab Control+a")', 'input');
      expect([text, runs]).toEqual([expect.stringMatching(said('errors/android/unsupported')), []]);
    }
  });
});

test('each call takes no more dumps than the manual says', async () => {
  rig.system.notes = manyNotes(30);
  await rig.show(SETTINGS);
  await rig.show(BANK);
  const dumps = {
    'open_app("notes")': 1,
    'scroll("down")': 1,
    'find("Note 9")': 1,
    'click(control("button", "New note"))': 1,
    'type(control("textbox", "Title"), "One")': 2,
    'type(control("textbox", "Title"), "Two")': 1,
    'back()': 1,
    'wait(0)': 1,
    'home()': 1,
  };
  const taken = {};
  for (const call of Object.keys(dumps)) taken[call] = (await rig.during(call, 'uiautomator')).runs.length;
  expect(taken).toEqual(dumps);
});

describe('open_app', () => {
  test.each([
    ['the Notes app', NOTES],
    ['Alpha Radio', 'test.alpha.radio'],
    [BANK, BANK],
    ['piggy bank', BANK],
  ])('opens %s', async (name, app) => {
    await rig.show(SETTINGS);
    expect(await rig.act(`open_app("${name}")`)).toContain(`| ${app} |`);
    expect(rig.system.app).toBe(app);
  });

  test('names the choices for an ambiguous or unknown name', async () => {
    expect(await rig.act('open_app("radio")')).toContain('test.alpha.radio, test.beta.radio');
    expect(await rig.act('open_app("Setings")')).toMatch(
      said('errors/android/no-such-app', { name: 'Setings', match: 'settings', apps: [ANY], more: false }),
    );
    expect(rig.system.app).toBe(LAUNCHER);
  });

  test('works on a device without `cmd`', async () => {
    rig.system.faults.cmd = () => ({ stderr: 'cmd: not found', code: 127 });
    await rig.act('open_app("Notes")');
    expect(rig.system.app).toBe(NOTES);
  });
});

describe('long lists', () => {
  const titlesIn = (text) => text.split('App: ')[0].match(/^Note \d+/gm);

  test('find scrolls down and up to a text, or says that it is absent', async () => {
    rig.system.notes = manyNotes(25);
    await rig.show(NOTES);
    expect(await rig.act('find("note 24")')).toMatch(/in view:\n\[\d+\] button "Note 24"/);
    expect(await rig.act('find("Note 3")')).toMatch(/in view:\n\[\d+\] button "Note 3"/);
    expect(await rig.act('find("Holiday")')).toMatch(said('errors/android/not-found', { text: 'Holiday' }));
  });

  test('scroll goes to the bottom and the top, and says when a list is too long for that', async () => {
    rig.system.notes = manyNotes(60);
    await rig.show(NOTES);
    expect(await rig.act('scroll("bottom", control("button", "Note 2"))')).toContain('"Note 60"');
    expect((await rig.mcp.call('act', { calls: 'scroll("top")\nscroll("top")' })).isError).toBe(false);
    expect(await rig.mcp.observe()).toContain('"Note 1"');
    rig.system.notes = manyNotes(10_000);
    expect(await rig.act('scroll("bottom")')).toMatch(said('effects/scroll-unfinished', { direction: 'bottom' }));
  });

  test('read gives each row once, from the top, in parts', async () => {
    rig.system.notes = manyNotes(60);
    await rig.show(NOTES);
    await rig.act('scroll("down")');
    const [first, second] = [await rig.act('read()'), await rig.act('read(2)')];
    expect(first).toContain('read(2)');
    expect(second).toContain('That is the end.');
    expect([...titlesIn(first), ...titlesIn(second)]).toEqual(rig.system.notes.map(({ title }) => title));
    expect(await rig.act('read(3)')).toMatch(said('errors/android/no-such-part', { part: 3 }));
  });

  test('find gives up on 10,000 rows', async () => {
    rig.system.notes = manyNotes(10_000);
    await rig.show(NOTES);
    const { text, runs } = await rig.during('find("Note 9999")', 'input');
    expect(text).toMatch(said('errors/android/not-found', { text: 'Note 9999', stopped: 'down' }));
    expect(runs).toHaveLength(12);
  });
});
