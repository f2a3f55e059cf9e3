import { describe, expect, test } from 'vitest';
import { ANY, said } from '../support/prompts.ts';
import { BANK, NOTES } from './rig/apps.ts';
import { HELPER_KEYBOARD } from './rig/programs.ts';
import { OWN_KEYBOARD } from './rig/system.ts';
import { idOf, usePhone } from './rig/use-phone.ts';
import { field, label, page } from './rig/views.ts';

const rig = usePhone();
const type = (name, text) => `type(control("textbox", "${name}"), ${JSON.stringify(text)})`;

async function openEditor() {
  await rig.show(NOTES);
  return rig.act('click(control("button", "New note"))');
}

test.each([
  "a b; echo $(id) 'q' %s",
  '%s%%s 100% "sure" `id` \\n $HOME * ~ #! & | <a> (x)',
  '  -d spaces  at both ends ',
  'The quick brown fox. '.repeat(8),
])('%s arrives exactly, in place of what was there', async (text) => {
  await openEditor();
  await rig.act(type('Note', 'An old text\rof two lines, to replace'));
  await rig.act(type('Title', 'Elsewhere'));
  const { runs } = await rig.during(type('Note', text), 'input');
  expect(rig.system.focus.text).toBe(text);
  expect(Math.max(...runs.filter(([verb]) => verb === 'text').map(([, piece]) => piece.length))).toBeLessThanOrEqual(
    20,
  );
});

test('text is added to the end and inspected, and no key is held during a tap', async () => {
  await openEditor();
  await rig.act(type('Title', 'Plan'));
  const title = 'control("textbox", "Title")';
  await rig.act(`type(${title}, " for the long weekend", append=True)\ntype(${title}, "!", append=True)`);
  expect(rig.system.focus.text).toBe('Plan for the long weekend!');
  expect(await rig.act(`inspect(${title})`)).toMatch(
    said('effects/inspected', {
      id: ANY,
      role: 'textbox',
      name: 'Title',
      value: rig.system.focus.text,
      options: [],
      formats: [],
      more: 0,
    }),
  );
  expect(await rig.act(`click(${title}, keys="Shift")`)).toMatch(said('errors/android/cannot-hold'));
});

test('a control under the keyboard is reached by putting the keyboard away', async () => {
  await openEditor();
  await rig.act(`${type('Title', 'Plan')}\nclick(control("button", "Save"))`);
  expect(rig.system.notes[0].title).toBe('Plan');
});

describe('reading back', () => {
  test('lost characters are noticed, and the text is typed again', async () => {
    await openEditor();
    rig.system.faults.input = ([verb, text]) =>
      verb === 'text' && text.length > 10 ? (rig.system.write(text.slice(2)) ?? {}) : undefined;
    await rig.act(type('Title', 'A slow phone drops keys'));
    expect(rig.system.focus.text).toBe('A slow phone drops keys');
  });

  test('a field that formats its text is reported as it reads', async () => {
    await rig.show(BANK);
    expect(await rig.act(type('Phone', '5550100'))).toMatch(said('effects/android/formatted', { value: '555-0100' }));
  });

  test('a field that cuts its text short is an error, and Enter is not pressed', async () => {
    await rig.show(BANK);
    expect(await rig.act(type('Branch', 'Harbour\n'))).toMatch(
      said('errors/android/text-differs', { id: ANY, enter: true }),
    );
    expect(rig.system.signIns).toEqual([]);
  });

  test('a password is replaced, submitted and never shown', async () => {
    await rig.show(BANK);
    await rig.act(type('Password', 'first try'));
    const screen = (await rig.act(type('Password', 'tulip-88\n'))).split('App: ').at(-1);
    expect(rig.system.signIns).toEqual(['tulip-88']);
    expect(screen).toContain('textbox "Password" focused password filled');
    expect(screen).not.toMatch(/tulip|•/);
  });

  test('a placeholder that poses as text on an older Android is typed over and cleared to', async () => {
    rig.system.api = 28;
    const id = idOf((await openEditor()).split('App: ').at(-1), 'body');
    expect(await rig.act(`type(${id}, "Milk")`)).toContain(`[${id}] textbox "body" = "Milk"`);
    expect(await rig.act(`type(${id}, "")`)).toMatch(said('effects/android/placeholder', { value: ANY }));
    expect(rig.system.focus.text).toBe('');
  });
});

describe('the focus', () => {
  const box = [40, 260, 1040, 400];

  test('text follows a search box onto the screen that it opens', async () => {
    const query = { text: '', hint: 'Search everything' };
    const search = () => {
      rig.system.open('Search', () => page(field(query, box)));
      rig.system.focus = query;
    };
    rig.system.open('Start', () => page(field({ text: '', hint: 'Search' }, box, { tap: search })));
    await rig.mcp.observe();
    await rig.act(type('Search', 'pears'));
    expect(query.text).toBe('pears');
  });

  test('a field that keeps the focus from another is left alone', async () => {
    const [kept, wanted] = [
      { text: 'Precious', hint: 'Name' },
      { text: 'old', hint: 'Date' },
    ];
    rig.system.open('Form', () => page(field(kept, box), field(wanted, [40, 500, 1040, 640], { tap() {} })));
    rig.system.focus = kept;
    await rig.mcp.observe();
    expect(await rig.act(type('Date', 'today'))).toMatch(said('errors/android/no-focus', { other: ANY }));
    expect([kept.text, wanted.text]).toEqual(['Precious', 'old']);
  });

  test('a field whose label goes with its placeholder keeps its id', async () => {
    const model = { text: '' };
    rig.system.open('Compose', () => page(field(model, box, { children: model.text ? [] : [label('Message', box)] })));
    const id = idOf(await rig.mcp.observe(), 'Message');
    expect(await rig.act(`type(${id}, "Hi")`)).toContain(`[${id}] textbox "" = "Hi"`);
  });
});

describe('text that adb cannot type', () => {
  const mixed = 'Café Привет 你好 مرحبا 🙂\tend';

  test('is refused before anything is touched', async () => {
    await openEditor();
    for (const [text, reason] of [
      [`Start ${mixed}`, 'ADBKeyBoard'],
      ['x'.repeat(5001), '5000 characters'],
    ]) {
      const refusal = await rig.during(type('Title', text), 'input');
      expect(refusal.text).toContain(reason);
      expect(refusal.runs).toEqual([]);
    }
  });

  test('goes through the helper keyboard, which is then put away', async () => {
    rig.system.keyboards.installed.push(HELPER_KEYBOARD);
    await openEditor();
    await rig.act(type('Note', 'old'));
    expect(await rig.act(type('Note', `${mixed}\rline two`))).toContain(`= ${JSON.stringify(`${mixed}\nline two`)}`);
    expect(rig.system.focus.text).toBe(`${mixed}\nline two`);
    expect(rig.system.keyboards).toMatchObject({ current: OWN_KEYBOARD, enabled: [OWN_KEYBOARD] });
  });

  test('includes a line break where Enter would send', async () => {
    await rig.show(BANK);
    expect(await rig.act(type('Branch', 'a\rb'))).toMatch(said('errors/android/line-break'));
    expect([rig.system.focus.text, rig.system.signIns]).toEqual(['', []]);
  });
});

test('a final \\r\\n is one Enter, and no line break', async () => {
  await rig.show(BANK);
  await rig.act(type('Password', 'pears\r\n'));
  expect(rig.system.signIns).toEqual(['pears']);
});
