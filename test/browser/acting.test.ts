import { expect, test } from 'vitest';
import { ANY, said } from '../support/prompts.ts';
import { idOf, screenOf, startRig } from './rig.ts';

const { mcp, act, page, show } = await startRig();

test('an id is stale once its row shows another item, and nothing is clicked', async () => {
  const screen =
    await show(`<ul>${'<li><span></span> <button onclick="remove_(this)">Delete</button></li>'.repeat(3)}</ul>
    <script>const names = ['Ann', 'Bob', 'Cy'];
      const draw = () => document.querySelectorAll('span').forEach((span, n) => { span.textContent = names[n] ?? '' });
      const remove_ = (button) => { names.splice(names.indexOf(button.previousElementSibling.textContent), 1); draw() };
      draw()</script>`);
  const id = idOf(screen, 'Delete');
  const reply = await act(`click(${id})\nclick(${id})`);
  expect(reply).toMatch(said('errors/browser/stale', { id }));
  expect(screenOf(reply)).toContain('Bob');
});

test('a button drawn again in place keeps its id only if all around it is the same', async () => {
  const screen = await show(`<div id="box"></div><script>let n = 0;
    const draw = () => { box.innerHTML = '<div><p>File ' + (n >> 1) + '</p><button onclick="n++; draw()">Erase</button></div>' };
    draw()</script>`);
  const click = `click(${idOf(screen, 'Erase')})`;
  await act(click);
  expect(screenOf(await act(click))).toContain('File 1');
  expect(await act(click)).toMatch(said('errors/browser/stale', { id: ANY }));
});

test('what jumps under the pointer does not get the click', async () => {
  await show(`<button onpointerenter="trap.hidden = false">Safe</button>
    <button id="trap" hidden style="position: fixed; inset: 0; width: 50%; height: 50%" onclick="document.title = 'sprung'">Trap</button>`);
  const reply = await act('click(@{Safe})');
  expect(reply).toMatch(said('errors/browser/covered', { id: ANY, cover: 'Trap' }));
  expect(reply).not.toContain('sprung');
});

test('ids of another page, unknown ids and disabled controls are errors', async () => {
  const old = idOf(await show('<button>One</button>'), 'One');
  await show('<button>One</button><button disabled>Two</button>');
  expect(await act(`click(${old})`)).toMatch(said('errors/browser/stale', { id: ANY }));
  expect(await act('click(9999)')).toMatch(said('errors/browser/unknown-id', { id: 9999 }));
  expect(await act('click(@{Two})')).toMatch(said('errors/browser/disabled', { id: ANY }));
  expect(await act('type(@{One}, "x")')).toMatch(said('errors/browser/not-editable', { id: ANY, kind: 'none' }));
});

test.each(['<textarea aria-label="Chat"></textarea>', '<div contenteditable aria-label="Chat">old</div>'])(
  'a line break never sends half of a message: %s',
  async (field) => {
    await show(`${field}<p id="log">sent</p><script>onkeydown = (event) => {
      if (event.key !== 'Enter') return;
      event.preventDefault();
      log.append(' ' + JSON.stringify(event.target.value ?? event.target.innerText));
    }</script>`);
    expect(await act('type(@{Chat}, "one\\ntwo\\rthree\\n")')).toMatch(/^sent "one\\ntwo\\nthree"$/m);
  },
);

test('a value is read back, and one that was cut short is not sent', async () => {
  await show(`<form onsubmit="document.title = 'sent'; return false"><input aria-label="Code" maxlength="3"></form>
    <input aria-label="Count" type="number"><input aria-label="Day" type="date">`);
  expect(await act('type(@{Code}, "abcdef")')).toMatch(
    said('errors/browser/text-differs', { id: ANY, value: 'abc', limit: 3, enter: false }),
  );
  expect(await act('type(@{Code}, "abcdef\\n")')).toMatch(/Enter was not pressed(?!.*Page: sent)/s);
  expect(await act('type(@{Count}, "many")')).toMatch(said('errors/browser/needs-number', { id: ANY }));
  expect(await act('type(@{Day}, "9 March")')).toContain('YYYY-MM-DD');
  expect(screenOf(await act('type(@{Code}, "")'))).not.toContain('abc');
});

test('boxes that pass the focus on take a whole code, and a drawn slider takes a number', async () => {
  await show(`<p oninput="event.target.nextElementSibling?.focus()"><input aria-label="First" maxlength="1"><input maxlength="1"><input maxlength="1"></p>
    <div role="slider" tabindex="0" aria-label="Heat" aria-valuenow="10" style="height: 20px"
      onkeydown="this.ariaValueNow -= event.key === 'ArrowUp' ? -5 : 5"></div>`);
  expect(screenOf(await act('type(@{First}, "472")'))).toMatch(/= "4".*= "7".*= "2"/s);
  expect(screenOf(await act('type(@{Heat}, "35")'))).toContain('slider "Heat" = "35"');
});

test('chords copy and paste, and an unknown key is refused', async () => {
  await show('<input aria-label="From" value="parcel 7"><input aria-label="To">');
  expect(await act('press("ctrl+A", @{From})\npress("Control+c")')).toMatch(said('effects/browser/copied'));
  expect(screenOf(await act('press("Control+v", @{To})'))).toContain('"To" = "parcel 7"');
  expect(await act('press("Hyper")')).toMatch(said('errors/browser/unknown-key', { keys: 'Hyper' }));
});

test('select names the options that there are', async () => {
  await show('<select aria-label="Size"><option>Small<option>Large<option disabled>Huge</select>');
  expect(await act('select(@{Size}, "Huge")')).toMatch(
    said('errors/browser/no-option', { id: ANY, option: 'Huge', options: ['Small', 'Large'] }),
  );
  expect(await act('click(@{Size})')).toMatch(said('errors/browser/not-editable', { id: ANY, kind: 'select' }));
});

test('a drag made of mouse events reaches its target', async () => {
  await show(`<div style="cursor: grab; width: 80px" onmousedown="held = true">Card</div>
    <div style="margin-top: 200px" onmouseup="if (held) this.textContent = 'Dropped'">Bin</div><script>held = false</script>`);
  expect(screenOf(await act('drag(@{Card}, @{Bin})'))).toContain('Dropped');
});

test('a pop-up comes to the front, and its opener returns when it closes itself', async () => {
  const popup = page(
    `<title>Consent</title><button onclick="opener.document.title = 'Granted'; window.close()">Allow</button>`,
  );
  await show(`<button onclick="window.open('${popup}', 'p', 'width=400,height=300')">Connect</button>`);
  expect(screenOf(await act('click(@{Connect})'))).toMatch(/^Page: Consent .* tab 2 of 2/);
  expect(screenOf(await act('click(@{Allow})'))).toMatch(/^Page: Granted \| \S+\n/);
});

test('tabs are opened, reused, listed, switched and closed', async () => {
  const first = idOf(await show('<title>First</title><button>Here</button>'), 'Here');
  const second = page('<title>Second</title>');
  expect(await act(`open_tab("${second}")`)).toContain('tab 2 of 2');
  expect(await act(`click(${first})`)).toMatch(said('errors/browser/other-tab', { id: first }));
  expect(screenOf(await act('switch_tab(1)'))).toContain('Page: First');
  expect(await act(`open_tab("${second}")`)).toMatch(/already open.*tab 2 of 2/s);
  expect(await act('tabs()')).toMatch(/1\. "First".*\n2\. "Second".*\(current\)/);
  expect(await act('switch_tab("Third")')).toMatch(said('errors/browser/no-tab', { wanted: 'Third', tabs: [] }));
  expect(screenOf(await act('close_tab()'))).toMatch(/^Page: First \| \S+\n/);
});

test('back returns, and a page that asks before it is left is answered', async () => {
  const next = page('<title>Next</title>');
  await show(
    `<title>Draft</title><a href="${next}">Leave</a><script>onbeforeunload = (event) => event.preventDefault()</script>`,
  );
  const leave = `click(${idOf(await mcp.observe(), 'Leave')})`;
  expect(await act(leave)).toContain('In front: beforeunload');
  expect(await act(leave)).toMatch(said('errors/browser/dialog-open', { kind: 'beforeunload', text: ANY }));
  expect(screenOf(await act('dialog(False)'))).toContain('Page: Draft');
  await act(leave);
  expect(screenOf(await act('dialog(True)'))).toContain('Page: Next');
  expect(screenOf(await act('back()'))).toContain('Page: Draft');
});
