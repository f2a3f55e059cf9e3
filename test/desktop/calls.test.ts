import { expect, test } from 'vitest';
import { ANY, said } from '../support/prompts.ts';
import { control, useDesktop } from './desktop.ts';
import { findRow } from './errands.ts';

const desktop = useDesktop();
const [NAME, DELIVERY] = [control('textbox', 'Name'), control('combobox', 'Delivery')];

async function opened(program) {
  const hands = await desktop.open();
  return { ...hands, screen: await hands.act(`open_app("${program}")`) };
}

test('fields are listed, filled and read back', async () => {
  const { screen, act, refused } = await opened('Order Form');
  expect(screen).toContain(
    [
      'Window: Order | gtk-form',
      '[1] textbox "Name" focused',
      '[2] textbox "Code"',
      '[3] textbox "PIN" password',
      '[4] spinbutton "Quantity" = "1"',
      '[5] slider "Volume" = "0"',
      '[6] combobox "Delivery" = "Standard" options: Standard, Express, Pick up',
      '[7] checkbox "Gift wrap" [8] button "Pay" disabled [9] button "Send…"',
    ].join('\n'),
  );
  expect(await act('type(1, "Zoë\\rKim\\n")')).toMatch(/became spaces[\s\S]*Entered Zoë Kim/);
  expect(await refused('type(2, "123456\\n")')).toMatch(/Enter was not pressed[\s\S]*"Code" = "1234"/);
  const secret = await act('type(3, "sécret")');
  expect(secret).toMatch(/"PIN" focused password filled[\s\S]*PIN of 6/);
  expect(secret + (await act('read()'))).not.toMatch(/cret|●/);
  expect(await act('type(1, "Kim\\r\\n")')).toContain('"Name" = "Kim"');
  expect(await act('type(1, " Lee", append=True)')).toContain('"Name" = "Kim Lee"');
  expect(await act('inspect(1)\ninspect(3)')).toMatch(/^(?!.*cret).*Value: "Kim Lee"/s);
  expect(await act('select_text(1, "Kim")\nwrite("Zoë 🙂")\nwrite("!")')).toContain('"Name" = "Zoë 🙂! Lee"');
  // With Shift held, a click selects from the caret to where it lands.
  expect(await act('press("Home", 1)\nclick(1, keys="Shift")\npress("x")')).toContain('"Name" = "x"');
  expect(await act('type(4, "12")')).toContain('Quantity 12');
  expect(await act('type(5, "7")')).toContain('slider "Volume" = "7"');
  expect(await act('select(6, "express")')).toContain('"Delivery" = "Express"');
  expect(await act('press("Control+a 你 A ?", 1)')).toContain('"Name" = "你A?"');

  const alphabets = 'É🙂 $HOME';
  expect(await act(`type(${control('textbox', 'Keys only')}, "${alphabets}")`)).toContain(`= "${alphabets}"`);

  expect(await refused('select(6, "Expres post")')).toMatch(
    said('errors/desktop/no-such-option', { option: 'Expres post', options: ['Standard', 'Express', 'Pick up'] }),
  );
  expect(await refused('type(7, "x")')).toMatch(said('errors/desktop/not-a-field', { id: 7, options: false }));
  expect(await refused('type(1, "a\\u0000b")')).toMatch(said('errors/desktop/cannot-type'));
  expect(await refused('click(8)')).toMatch(said('errors/desktop/disabled', { id: 8 }));
  expect(await refused('click(99)')).toMatch(said('errors/desktop/gone', { id: ANY }));
  expect(await refused('press("Control+Entr")')).toMatch(
    said('errors/desktop/unknown-key', { key: 'Entr', match: 'Enter' }),
  );
});

test('the pointer hovers, drags, and opens menus and dialogs', async () => {
  const { act, refused } = await opened('Order Form');
  const apple = control('button', 'Apple');
  expect(await act(`hover(${control('button', 'Help')})`)).toContain('Over help');
  expect(await act(`drag(${apple}, ${control('button', 'Basket')})`)).toContain('Apple in the basket');
  expect(await act(`right_click(${apple})`)).toMatch(/In front: overlay "menu"\n\[\d+\] menuitem "Polish"$/);
  expect(await act(`click(${control('menuitem', 'Polish')})`)).toContain('Polished');
  expect(await act(`click(9)\nclick(7)`)).toMatch(/In front: dialog[\s\S]*Send the order\?/);
  expect(await refused('click(7)')).toMatch(said('errors/desktop/gone', { id: ANY }));
  expect(await act('back()')).toMatch(/\[7\] checkbox "Gift wrap" \[8\][\s\S]*Kept/);
});

test('Qt controls work, and windows are switched by title', async () => {
  const { act, refused } = await opened('Qt Order Form');
  expect(await act(`type(${NAME}, "Zoë 🙂 x")`)).toContain('"Name" = "Zoë 🙂 x"');
  const menu = await act(`right_click(${NAME})`);
  expect(menu).toMatch(/no accessibility tree\nIn front: overlay "menu"\n.*ocr "Select All"/s);
  expect(menu).not.toContain('ocr "Gift wrap"');
  expect(await act('back()')).toContain('The overlay closed');
  expect(await act(`select(${DELIVERY}, "Pick up")`)).toContain('"Delivery" = "Pick up"');
  expect(await act(`select(${DELIVERY}, "Locker 36")`)).toContain('"Delivery" = "Locker 36"');
  expect(await act(`click(${control('checkbox', 'Gift wrap')})`)).toContain('"Gift wrap" checked');
  expect(await act('open_app("order form")')).toContain('Window: Order | gtk-form | other windows: "Parcel"');
  expect(await act('switch_window("parcel")')).toContain('Window: Parcel | qt-form | other windows: "Order"');
  expect(await refused('switch_window("Ordre")')).toMatch(
    said('errors/desktop/no-such-window', { title: 'Ordre', match: 'Order', titles: [ANY] }),
  );
  expect(await act('open_app("order form")')).toContain('Window: Order | gtk-form | other windows: "Parcel"\n');
  expect(desktop.rig.pids()).toHaveLength(2);
});

test('a list of 10,000 rows is shown a screen at a time, and a row is found in it', () =>
  findRow(desktop, 'qt-form', 'option'));

test('a form taller than its window is scrolled to what is sought', async () => {
  desktop.rig.launch('gtk-form', ['questions']);
  const { act, refused, shows } = await desktop.open();
  expect(await shows('More below')).not.toContain('Question 50');
  expect(await refused('find("Question 61")')).toMatch(
    said('errors/desktop/not-found', { text: 'Question 61', cut: 0 }),
  );
  expect(await act('find("question 50")')).toContain('More above');
  expect(await act(`click(${control('button', 'Question 50')})`)).toContain('Asked 50');
});

test('scroll goes to the bottom and the top, and is content to be there already', async () => {
  desktop.rig.launch('gtk-form', ['questions']);
  const { act, observe, shows } = await desktop.open();
  await shows('More below');
  await act('scroll("bottom")');
  const bottom = await observe();
  expect([bottom.includes('Question 60'), bottom.includes('More below')]).toEqual([true, false]);
  await act('scroll("top")\nscroll("top")');
  expect(await observe()).not.toContain('More above');
});
