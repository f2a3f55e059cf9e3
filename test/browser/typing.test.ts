import { expect, test } from 'vitest';
import { ANY, said } from '../support/prompts.ts';
import { screenOf, startRig } from './rig.ts';

const { act, show } = await startRig(
  ['--bind-secret', 'TOKEN=127.0.0.1'],
  {},
  { ERRAND_SECRET_TOKEN: 'tok-93kd-Qx71-zzPa' },
);

const SEND = `<button onclick="document.title = 'sent'">Send</button>`;
const differs = (value, more = {}) => said('errors/browser/text-differs', { id: ANY, value, enter: false, ...more });

test('a field that holds something else fails the call, and nothing queued runs', async () => {
  await show(`<label>Amount <input type=number></label><label>Invoice <input maxlength=8></label>
    <label>Cents <input oninput="value = (value.replace(/\\D/g, '') / 100).toFixed(2)"></label>
    <label>Late <input oninput="setTimeout(() => (value = ''), 50)"></label>
    <label>Heat <input type=range max=30></label>${SEND}`);
  const cases = [
    ['Amount', '12,50', differs('1250')],
    ['Invoice', 'INV-2031-0044', differs('INV-2031', { limit: 8 })],
    ['Cents', '1250', differs('12.50')],
    ['Late', 'x', differs('')],
    ['Heat', '35', differs('30')],
  ];
  for (const [name, text, error] of cases) {
    const reply = await act(`type(@{${name}}, "${text}")\nclick(@{Send})`);
    expect(reply).toMatch(error);
    expect(reply).not.toContain('Page: sent');
  }
});

test("a field's own formatting passes, and is told", async () => {
  await show(`<label>Card <input oninput="value = value.replace(/\\D/g, '').replace(/(\\d{4})(?=.)/g, '$1 ')"></label>
    <div><span id=tags></span><label>Tags <input onkeydown="if (event.key === ',') { event.preventDefault(); tags.append(value + ' '); value = '' }"></label></div>`);
  expect(await act('type(@{Card}, "12345678")')).toMatch(
    said('effects/browser/value-differs', { id: ANY, value: '1234 5678' }),
  );
  const reply = await act('type(@{Tags}, "red,green,")');
  expect(reply).not.toContain('Error');
  expect(screenOf(reply)).toContain('red green');
});

test('an editor may pass its text on to tags', async () => {
  await show(`<div><span id=tags></span><span contenteditable aria-label=Tags style="padding: 9px"
    oninput="if (innerText.endsWith(',')) { tags.append(innerText.replaceAll(',', ' ')); innerText = '' }"></span></div>`);
  const reply = await act('type(@{Tags}, "red,green,")');
  expect(reply).not.toContain('Error');
  expect(screenOf(reply).match(/red green/g)).toHaveLength(1);
});

test('words go in with one key, unless the field takes only keys, and a code with one for each character', async () => {
  await show(`<label>Name <input onkeyup="event.key.length === 1 && (document.title += event.key)"></label>
    <label>Strict <input onbeforeinput="return event.data?.length === 1 || !event.data"></label>`);
  expect(await act('type(@{Name}, "Maya Lind")\ntype(@{Name}, "AB12")')).toContain('Page: dAB12 ');
  expect(screenOf(await act('type(@{Strict}, "Maya Lind")'))).toContain('"Strict" = "Maya Lind"');
});

test('a field that the page replaces is followed, and stray keys reach no shortcut', async () => {
  await show(`<p id=box><input name=q aria-label=Search value=old></p><p id=out></p><script>
    box.oninput = ({ target }) => target.value || setTimeout(() => (box.innerHTML = '<input name=q aria-label=Search>'));
    onkeydown = (event) => event.target === document.body && (out.textContent = 'shortcut')</script>`);
  const reply = await act('type(@{Search}, "lamps")');
  expect(screenOf(reply)).toContain('textbox "Search" = "lamps"');
  expect(reply).not.toMatch(/Error|shortcut/);
});

test('a final line break waits until the suggestions have filtered', async () => {
  await show(`<input aria-label=City id=city><p id=first>Aarhus</p><script>let timer;
    city.oninput = () => { clearTimeout(timer); timer = setTimeout(() => (first.textContent = 'Bergen'), 200) };
    city.onkeydown = ({ key }) => key === 'Enter' && (document.title = 'took ' + first.textContent)</script>`);
  expect(await act('type(@{City}, "Ber\\n")')).toContain('Page: took Bergen');
});

test('words are selected, formatted and written over, and each effect says so', async () => {
  await show('<div contenteditable aria-label=Note><p>We meet on <i>Monday</i>.</p><p>We leave at six.</p></div>');
  const editing = (vars) => said('effects/browser/editing', { gained: [], lost: [], ...vars });
  expect(await act('write("x")')).toMatch(said('errors/browser/no-caret'));
  expect(await act('select_text(@{Note}, "We")')).toMatch(
    said('errors/browser/no-such-words', { id: ANY, words: 'We', count: 2 }),
  );
  expect(await act('select_text(@{Note}, "Monday")')).toMatch(
    editing({ selection: { words: 'Monday', formats: ['italic'] } }),
  );
  expect(await act('press("Control+b")')).toMatch(editing({ gained: [{ format: 'bold', words: 'Monday' }] }));
  expect(await act('write("Friday")\npress("ArrowLeft")')).toMatch(editing({ caret: { line: 1, column: 17 } }));
  const reply = await act('type(@{Note}, "\\n\\nBring tea.", append=True)\ninspect(@{Note})');
  expect(screenOf(reply)).toContain('"We meet on Friday.\\nWe leave at six.\\n\\nBring tea."');
  expect(reply).toMatch(/(?=.*bold "Friday")(?=.*italic "Friday")/);
});

test('text that an editor spreads over new blocks is read back across them, and never typed twice', async () => {
  const blocks = (change) =>
    show(`<p contenteditable aria-label=Block>One</p><script>document.onpaste = (event) => {
      event.preventDefault();
      const [, ...lines] = event.clipboardData.getData('text/plain').split('\\n');
      event.target.insertAdjacentHTML('afterend', lines.map((line) => '<p contenteditable>' + ${change} + '</p>').join(''));
    }</script>`);
  const append = 'type(@{Block}, "\\nTwo\\nThree", append=True)';
  await blocks('line');
  const reply = await act(append);
  expect(reply).not.toContain('Error');
  expect(screenOf(reply).match(/= "[^"]*"/g)).toEqual(['= "One"', '= "Two"', '= "Three"']);
  await blocks('line.slice(0, 3)');
  expect(await act(append)).toMatch(differs('One\nTwo\nThr'));
});

test('an editor keeps its id while its list item changes, and the shade at its caret is no format', async () => {
  await show(`<style>:focus b { background: silver }</style>
    <ul><li><span id=count>Not run</span><div contenteditable aria-label=Cell>1 + 1</div></ul>
    <button onclick="count.textContent = 'Run once'">Run</button>`);
  const reply = await act('click(@{Run})\nselect_text(@{Cell}, "+")\npress("Control+b")');
  expect(reply).toMatch(said('effects/browser/editing', { gained: [{ format: 'bold', words: '+' }], lost: [] }));
  expect(reply).not.toMatch(/Error|highlighted/);
});

test('a value that is shown in part says so, can be read whole, and is not typed back', async () => {
  const lines = Array.from({ length: 200 }, (_, index) => `line ${index + 1}`).join('\n');
  const screen = await show(
    `<textarea aria-label=Log>${lines}</textarea><a href="/far?x=1">${'word '.repeat(40)}end</a>`,
  );
  const [, shown] = /= (".*…") partial/.exec(screen);
  const typedBack = JSON.stringify(`${JSON.parse(shown).slice(0, -1)}\nmore`);
  expect(await act(`type(@{Log}, ${typedBack})`)).toMatch(
    said('errors/browser/shown-in-part', { id: ANY, length: lines.length }),
  );
  expect(await act('inspect(@{Log})')).toContain(JSON.stringify(lines));
  expect(await act(`inspect(${/\[(\d+)\] link/.exec(screen)[1]})`)).toMatch(/word end".*\/far\?x=1/s);
});

test('no piece of a password or a secret is quoted', async () => {
  await show('<label>Key <input maxlength=12></label><label>Word <input type=password value=hunter2-long></label>');
  const replies = [
    await act(
      'press("Home Shift+ArrowRight Shift+ArrowRight Shift+ArrowRight Shift+ArrowRight", @{Word})\ninspect(@{Word})',
    ),
    await act('select_text(@{Word}, "hunt")'),
    await act('press("Control+a", @{Word})\nwrite("swordfish-77")\ninspect(@{Word})'),
  ];
  expect(replies[1]).toMatch(said('errors/browser/cannot-select', { id: ANY, why: 'secret' }));
  expect(replies.join()).not.toMatch(/hunter|Selected "|swordfish/);
  const cut = await act('type_secret(@{Key}, "TOKEN")');
  expect(cut).toMatch(said('errors/browser/text-differs', { id: ANY, limit: 12, enter: false }));
  expect(cut).not.toContain('93kd');
});
