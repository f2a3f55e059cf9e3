import { expect, test } from 'vitest';
import { said } from '../support/prompts.ts';
import { idOf, screenOf, startRig } from './rig.ts';

const { site, act, page, show } = await startRig();

test('frames nested across sites are seen in place and clicked, also when scaled and out of view', async () => {
  const inner = page(`<button onclick="this.textContent = 'Deep ' + event.isTrusted">Deep</button>`);
  const middle = page(`<p>Middle</p><iframe src="${inner}"></iframe>`, site.otherOrigin);
  const screen = await show(
    `<p>Before</p><iframe style="scale: .8; height: 300px" src="${middle}"></iframe><p>After</p><div style="height: 3000px"></div>`,
  );
  expect(screen).toMatch(/Before\nMiddle\n\[\d+\] button "Deep"\nAfter/);
  expect(await act('scroll("down")')).not.toMatch(/^\[\d+\] button "Deep"/m);
  expect(await act(`click(${idOf(screen, 'Deep')})`)).toContain('"Deep true"');
});

test('closed shadow roots are entered, written in the HTML or nested by script', async () => {
  const screen = await show(`<x-card><template shadowrootmode="closed"><button>Declared</button></template></x-card>
    <div id="host">slotted</div><script>
      const outer = host.attachShadow({ mode: 'closed' });
      outer.innerHTML = '<p><slot></slot></p><div></div>';
      const inner = outer.lastChild.attachShadow({ mode: 'closed' });
      inner.innerHTML = '<span>Inner</span>';
      inner.firstChild.addEventListener('click', (event) => { event.target.textContent = 'Pressed' });
    </script>`);
  expect(screen).toMatch(/button "Declared"\nslotted/);
  expect(await act('click(@{Inner})')).toContain('"Pressed"');
});

test('a control with no name gets one from its label, icon or row', async () => {
  const screen = await show(`<p><b>City:</b> <input></p><div>Postcode</div><input>
    <p><input type="checkbox"> Keep me posted</p>
    <button><i class="fa fa-trash-o"></i></button>
    <table><tr><td><input type="checkbox"></td><td>Blue mug</td><td></td><td>$4</td></tr></table><input id="q7">
    <p>2 x 4 = <input></p>`);
  expect(
    screen
      .replace(/\[\d+\] /g, '')
      .split('\n')
      .slice(1),
  ).toEqual([
    'textbox "City"',
    'textbox "Postcode"',
    'checkbox "Keep me posted"',
    'button "trash"',
    'checkbox "Blue mug" | Blue mug |  | $4',
    'textbox ""',
    '2 x 4 = textbox ""',
  ]);
});

test('a list that listens for its items offers each of them; a region that listens offers nothing', async () => {
  await show(`<ul onclick="document.title = event.target.textContent"><li>Red</li><li>Green</li></ul>
    <div onclick="0"><p>Plain words</p><button>Real</button></div>`);
  const screen = screenOf(await act('click(@{Green})'));
  expect(screen).toMatch(/^Page: Green/);
  expect(screen).toMatch(/^Plain words$/m);
});

test('plain children of a listener, a menu opened by a style and a skinned checkbox can all be worked', async () => {
  await show(`<style>.menu div { display: none; position: absolute } .menu:hover div { display: block }</style>
    <nav onclick="document.title = event.target.textContent"><div>Tea</div><div>Coffee</div></nav>
    <p><span style="position: relative"><input id="box" type="checkbox" style="opacity: 0"><ins
      style="position: absolute; inset: 0" onclick="box.checked = true"></ins></span> Agree</p>
    <div class="menu">More<div><a href="#">Help</a></div></div>`);
  expect(screenOf(await act('click(@{Coffee})'))).toMatch(/^Page: Coffee/);
  expect(screenOf(await act('click(@{Agree})'))).toContain('checkbox "Agree" checked');
  expect(screenOf(await act('hover(@{More})'))).toContain('link "Help"');
});

test('text is left out when nobody could read it, and kept when they could', async () => {
  const screen = await show(`<div style="background: #123"><p style="color: #132434">unseen-near</p></div>
    <p style="color: transparent">unseen-clear</p><p style="color: oklch(1 0 0)">unseen-oklch</p>
    <p style="position: absolute; clip: rect(0 0 0 0)">unseen-clip</p><p style="clip-path: inset(50%)">unseen-path</p>
    <p style="text-indent: -9999px">unseen-indent</p><p style="scale: 0">unseen-scale</p>
    <div style="position: relative">unseen-under<div style="position: absolute; inset: 0; background: #fff"></div></div>
    <button>Pay<span hidden>unseen-inside</span></button>
    <div style="position: relative"><div style="position: absolute; inset: 0; background: #000; z-index: -1"></div>
      <p style="color: #fff">Over a shape</p></div>
    <div style="height: 0; overflow: hidden"><p style="position: fixed; bottom: 0">Escapes its clip</p></div>
    <div style="margin-top: 3000px">Footer<div><button style="position: fixed; top: 0; right: 0">Pinned</button></div></div>`);
  expect(screen).not.toContain('unseen');
  for (const text of ['Over a shape', 'Escapes its clip', 'button "Pinned"']) expect(screen).toContain(text);
});

test('a password stays unseen, even once the page reveals it', async () => {
  await show(`<label>Key <input id="key" type="password"></label><button onclick="key.type = 'text'">Show</button>`);
  const replies = [await act('type(@{Key}, "hunter22")'), await act('click(@{Show})')];
  for (const reply of replies) expect(screenOf(reply)).toMatch(/textbox "Key" password filled(?!.*hunter)/s);
  expect(await act('read()')).not.toContain('hunter');
});

test('a dialog is said to be in front, hides the rest, and is named as the cover', async () => {
  const before = await show(`<button onclick="box.showModal()">Open</button>
    <dialog id="box"><h2>Are you sure?</h2><button onclick="box.close()">No</button></dialog>`);
  const screen = screenOf(await act('click(@{Open})'));
  expect(screen).toContain('In front: dialog "Are you sure?"');
  expect(screen).not.toContain('"Open"');
  expect(await act(`click(${idOf(before, 'Open')})`)).toContain('is covered by "Are you sure?');
});

test('find and read reach what is out of view, virtual rows included', async () => {
  const lines = Array.from({ length: 400 }, (_, n) => `<p>Paragraph number ${n} of the long page</p>`).join('');
  await show(`${lines}<p hidden>unseen</p><button>Needle</button>`);
  expect(await act('read()')).toMatch(/Part 1 of 3:\nParagraph number 0 /);
  const last = await act('read(3)');
  expect(last).toMatch(/number 399 of the long page\nNeedle/);
  expect(await act('read(4)')).toMatch(said('errors/browser/no-part', { parts: 3 }));
  expect(await act('find("unseen")')).toMatch(said('effects/browser/not-found', { text: 'unseen' }));
  expect(screenOf(await act('find("needle")'))).toContain('button "Needle"');
  await show(`<div id="list" style="height: 300px; overflow: auto"><div id="rows" style="height: 3000px; box-sizing: border-box"></div></div>
    <script>(list.onscroll = () => {
      const first = Math.floor(list.scrollTop / 30);
      rows.style.paddingTop = first * 30 + 'px';
      rows.innerHTML = Array.from({ length: 11 }, (_, n) => '<div style="height: 30px">Row ' + (first + n) + '</div>').join('');
    })()</script>`);
  expect(screenOf(await act('find("Row 77")'))).toContain('Row 77');
});

test('a page of 100,000 nodes gives a capped screen that says what is cut', async () => {
  const screen = await show(`<body style="font-size: 6px"><script>
    document.write('<main>' + ('<div>' + '<a href="#">go</a> '.repeat(50) + '</div>').repeat(1000))</script>`);
  expect(screen).toMatch(/\nCut: \d+ more items\nMore below/);
  expect(screen.length).toBeLessThan(20_000);
});

test('a small pinned button is found in a far footer, behind a large hidden menu', async () => {
  const screen = await show(`<p style="height: 3000px">Top</p><footer><ul hidden>${'<li>Item'.repeat(500)}</ul>
    <div><div><button style="position: fixed; top: 0; right: 0">Chat</button></div></div>Imprint</footer>`);
  expect(screen).toContain('button "Chat"');
  expect(screen).not.toContain('Imprint');
});

test('a style that changes between two looks counts', async () => {
  await show(`<p id="note">Draft</p><button onclick="note.style.color = 'white'">Fade</button>`);
  expect(screenOf(await act('click(@{Fade})'))).not.toContain('Draft');
});
