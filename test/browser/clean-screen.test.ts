import { describe, expect, test } from 'vitest';
import { ANY, said } from '../support/prompts.ts';
import { idOf, screenOf, startRig } from './rig.ts';

const { act, show } = await startRig();

/** The screen's lines, without its header and its ids. */
const linesOf = (screen) =>
  screen
    .replace(/\[\d+\] /g, '')
    .split('\n')
    .slice(1);
const shown = async (html) => linesOf(await show(html));
const BOX = 'display: inline-block; width: 12px; height: 12px';

describe('what is a control', () => {
  test('a run of wordless controls is one line, and nth= still reaches each', async () => {
    const days = Array.from(
      { length: 60 },
      (_, n) =>
        `<rect x=${n * 12} width=10 height=10 fill=${n === 9 ? 'blue' : 'grey'} onclick="document.title = ${n}" />`,
    );
    expect(await shown(`<svg width=800 height=20>${days.join('')}</svg>`)).toEqual([
      expect.stringMatching(/^button "grey square" ×59 \W*button "blue square"$/),
    ]);
    expect(await act('click(control("button", "grey square"))')).toMatch(
      said('errors/ambiguous-control', { reference: ANY, matches: [ANY] }),
    );
    expect(screenOf(await act('click(control("button", "grey square", nth=5))'))).toMatch(/^Page: 4 /);
  });

  test('separators, handles, timestamps and empty regions are not', async () => {
    expect(
      await shown(`<div role="separator" tabindex="0" style="height: 4px" onmousedown="0"></div>
        <div class="pane-resizer" style="height: 6px" onmousedown="0"></div>
        <div role="region" aria-label="Side" tabindex="0" style="height: 50px" onmousedown="0"></div>
        <div ondrop="0" style="height: 50px"></div>
        <p>Saved <time datetime="2031-03-09" onmouseover="0">yesterday</time></p><p><span onmouseover="0">Help</span></p>`),
    ).toEqual(['Saved yesterday', 'button "Help"']);
  });

  test("a framework's root and a menu's dividing line are not, but items that arrows reach are", async () => {
    const events =
      'click dblclick mousedown mouseup pointerdown pointerup contextmenu keydown keyup keypress drop mouseover';
    expect(
      await shown(`<div id="root">Ready</div>
        <ul role="menu"><li role="presentation" tabindex="0" style="display: block; height: 9px"></ul>
        <div style="display: flex; gap: 99px"><div>Name</div><div>Size</div></div>
        <ul style="height: 60px; margin: 0; overflow: auto; padding-bottom: 9px"><li><span><span class="file" tabindex="0">a.txt</span></span>
        <li class="is-selected" style="height: 99px"><span><span class="file" tabindex="-1">b.txt</span></span></ul>
        <script>for (const type of '${events}'.split(' ')) root.addEventListener(type, () => {})</script>`),
    ).toEqual(['Ready', 'Name | Size', 'list "" scrollable', 'button "a.txt"', 'button "b.txt" selected']);
  });

  test('rows are, where their table listens, and they keep their columns', async () => {
    const screen = await show(`<table onclick="event.target.closest('tr').className = 'selected'">
      <thead><tr><th>Item<th>Price</thead><tr><td>Mug<td>$4<tr><td><a href="#tea">Tea</a><td>$2</table>`);
    expect(linesOf(screen)).toEqual(['Item | Price', 'row "Mug" | $4', 'row "Tea" link "Tea" | $2']);
    expect(await act('click(@{Mug})')).toMatch(/^.*row "Mug" selected/);
  });

  test('days and empty slots are', async () => {
    expect(
      await shown(`<style>td { width: 60px }</style><table><tr><td data-date="2031-03-20">20<td role="gridcell" aria-label="March 21">21</table>
        <table onmousedown="0"><tr><th><th>Mon<th>Tue<tr><th>9:00<td><td></table>`),
    ).toEqual([
      'gridcell "2031-03-20" | gridcell "March 21"',
      ' | Mon | Tue',
      '9:00 | gridcell "9:00 Mon" | gridcell "9:00 Tue"',
    ]);
  });

  test('a widget that is worked by keys is', async () => {
    await show(
      `<div tabindex="0" aria-label="Board" style="height: 300px" onkeydown="this.textContent = event.key">Ready</div>`,
    );
    expect(linesOf(screenOf(await act('press("ArrowUp", @{Board})')))).toEqual(['application "Board"', 'ArrowUp']);
  });
});

describe('names', () => {
  test('come from what the control shows, not from a neighbour, a closed menu or a tooltip', async () => {
    expect(
      await shown(`<div><div role="combobox">Projects</div><div>No project</div></div>
        <div><div role="combobox">Assignees<ul hidden><li>Clear</ul></div></div>
        <div><div>Country</div><div role="combobox">France</div></div>
        <div><div onclick="0"><i class="icon-gear" style="${BOX}"></i><div hidden><a title="Copy">Copy link</a></div></div></div>
        <div><button title="At most 30 users" aria-label="At most 30 users">Author</button></div>`),
    ).toEqual([
      'combobox "Projects"',
      'No project',
      'combobox "Assignees"',
      'combobox "Country" = "France"',
      'button "gear"',
      'button "Author"',
    ]);
  });

  test('of a list that stands in for a hidden one come from its label, not from the choice', async () => {
    expect(
      await shown(`<label for="owner">Owner</label><p>Who answers for it</p><select id="owner" hidden><option>Ida</select>
        <span><span role="combobox" tabindex="0" aria-labelledby="choice"><span id="choice">Ida</span></span></span>`),
    ).toEqual(['Who answers for it', 'combobox "Owner" = "Ida"']);
  });

  test('leave out a shortcut, and nothing else in brackets', async () => {
    const screen =
      await show(`<a href="#a" title="Watch [alt-w]" style="${BOX}"></a> <a href="#b" accesskey="e">Edit [e]</a>
      <button>Bold (Ctrl+B)</button> <button role="menuitem">Copy <span>Ctrl+C</span></button> <a href="#c">Note [a]</a> <button>C++</button>`);
    expect(screen.match(/"[^"]*"/g).map(JSON.parse)).toEqual(['Watch', 'Edit', 'Bold', 'Copy', 'Note [a]', 'C++']);
  });

  test("leave out a menu's lone key and an icon's set, and an editor has its box's", async () => {
    expect(
      await shown(`<div role="menuitem">Rename <span class="item-shortcut">F2</span></div><div role="menuitem">Map F2</div>
        <div><button><svg data-icon="line-set:folder" style="${BOX}"></svg></button></div>
        <div aria-label="Query"><div><div contenteditable>x</div></div></div>`),
    ).toEqual(['menuitem "Rename"', 'menuitem "Map F2"', 'button "folder"', 'textbox "Query" = "x" multiline']);
  });

  test("of a custom editor come from its label, and a row's from its first cell alone", async () => {
    expect(
      await shown(`<style>[role=gridcell] { display: inline-block }</style>
        <p><label for="reply">Reply</label></p><p>Be brief.</p><rich-text id="reply" contenteditable style="display: block">Hi</rich-text>
        <div role="row" onclick="0" style="cursor: pointer"><div role="gridcell">Bolt</div><div role="gridcell">M8</div></div>`),
    ).toEqual(['Be brief.', 'textbox "Reply" = "Hi" multiline', 'row "Bolt" | M8']);
  });

  test('in a table are by row and column', async () => {
    expect(
      await shown(`<table><tr><td><th>Good<th>Poor<tr><td>Food<td><input type=radio><td><input type=radio></table>
        <table><tr><th>Group<th>Rights<tr><td>Staff<td><label><input type=radio> Read</label></table>
        <table><tr><td><input type=checkbox aria-label="Select"><td>Mug<tr><td><input type=checkbox aria-label="Select"><td>Tea</table>
        <table><tr><td>Jug<td>$4<td><input type=checkbox></table>
        <table><tr><th>Membership<td><label><input type=checkbox> Open to all</label></table>`),
    ).toEqual([
      ' | Good | Poor',
      'Food | radio "Food Good" | radio "Food Poor"',
      'Group | Rights',
      'Staff | radio "Staff Read"',
      'checkbox "Select (Mug)" | Mug',
      'checkbox "Select (Tea)" | Tea',
      'Jug | $4 | checkbox "Jug"',
      'Membership | checkbox "Open to all"',
    ]);
  });
});

test('a cell with only an icon shows its meaning, but not its hidden text', async () => {
  const cells = [
    `<i class="fa fa-check" style="${BOX}"></i>`,
    '<svg class="icon-x" width=12 height=12></svg>',
    '<svg width=12 height=12><title>Paused</title></svg>',
    `<span title="Locked" style="${BOX}"></span>`,
    '<span class="tick"></span>',
    `<span style="${BOX}; background: green"></span>`,
    '<span hidden>unseen</span><span style="color: white">unseen</span><b style="position: absolute; opacity: 0">unseen</b>',
  ];
  expect(
    await shown(`<style>.tick::before { content: "✓" }</style><table><tr><td>${cells.join('<td>')}<td>end</table>`),
  ).toEqual(['check | x | Paused | Locked | ✓ | green icon |  | end']);
});

test('a disabled list still shows its options', async () => {
  expect(await shown('<select disabled aria-label="Size"><option>S<option>M<option disabled>L</select>')).toEqual([
    'combobox "Size" = "S" disabled options: S, M',
  ]);
});

test('half an emoji never gets out', async () => {
  const screen =
    await show(`<button onclick="alert('a\\ud83c')"></button><textarea aria-label="Note"></textarea><script>
    document.title = 'b\\ud83c'; document.querySelector('button').append('Go \\ud83c'); document.querySelector('textarea').value = '\\udf72c'</script>`);
  const replies = [screen, await act('read()'), await act('click(@{Go})'), await act('dialog(True)')];
  for (const reply of replies) expect(reply).not.toMatch(/\p{Surrogate}|\\ud[89a-f]/u);
});

describe('the first screen', () => {
  test('waits out a splash', async () => {
    expect(
      await shown(`<button>Start</button><div id="splash" style="position: fixed; inset: 0; background: #eee"></div>
        <script>setTimeout(() => splash.remove(), 900)</script>`),
    ).toEqual(['button "Start"']);
  });

  test('waits for a page to swap its widgets', async () => {
    expect(
      await shown(`<p id="old"><button>Plain</button></p>
        <script>requestIdleCallback(() => setTimeout(() => { old.innerHTML = '<button>Fancy</button>' }, 800))</script>`),
    ).toEqual(['button "Fancy"']);
  });
});

describe('a dialog', () => {
  test('that the page draws says what it asks, as do the errors that it causes', async () => {
    const before = await show(`<button onclick="box.hidden = false">Remove</button><div id="box" hidden>
      <div style="position: fixed; inset: 0; background: #0008"></div>
      <div style="position: fixed; top: 40%; background: #fff"><div>Careful</div><p>Remove 3 files?</p><button>Yes</button></div></div>`);
    const text = 'Careful: Remove 3 files?';
    expect(await act('click(@{Remove})')).toContain(`In front: overlay "${text}"`);
    expect(await act(`click(${idOf(before, 'Remove')})`)).toMatch(
      said('errors/browser/covered', { id: ANY, cover: text }),
    );
    expect(await act('click(control("button", "Remove"))')).toMatch(new RegExp(`^.*"${text}`));
  });

  test('of the browser is named in the error of a call that it stops', async () => {
    await show(`<button onclick="confirm('Empty the bin?')">Empty</button>`);
    await act('click(@{Empty})');
    expect(await act('read()')).toMatch(
      said('errors/browser/dialog-open', { kind: 'confirm', text: 'Empty the bin?' }),
    );
    await act('dialog(False)');
  });
});
