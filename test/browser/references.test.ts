import { describe, expect, test } from 'vitest';
import { ANY, said, says } from '../support/prompts.ts';
import { screenOf, startRig } from './rig.ts';

const { site, act, page, show } = await startRig();

const GAP = '<div style="height: 2000px"></div>';
const button = (name, mark = name) => `<button onclick="document.title = '${mark}'">${name}</button>`;
const titleAfter = async (call) => /^Page: (.*?) \|/.exec(screenOf(await act(call)))?.[1];

describe('control(…)', () => {
  test('finds what is out of view, in the page, a pane or a frame', async () => {
    const frame = page(`<button onclick="this.textContent = 'Framed, pressed'">Framed</button>`, site.otherOrigin);
    await show(`<div style="height: 100px; overflow: auto">${GAP}${button('In pane')}</div>${GAP}${button('Far')}
      ${GAP}<iframe src="${frame}"></iframe>`);
    expect(await titleAfter('click(control("button", "Far"))')).toBe('Far');
    expect(await titleAfter('click(control("button", "In pane"))')).toBe('In pane');
    expect(await act('click(control("button", "Framed"))')).toContain('"Framed, pressed"');
    expect(await act('click(control("button", "Absent"))')).toContain(
      says('errors/missing-control', { reference: 'control("button", "Absent")', matches: [], searched: 'page' }),
    );
  });

  test('takes nth=, like= and css=', async () => {
    await show(`<p>${button('Add', 'first')}</p><p>${button('Cart (3)')}</p>${GAP}<p>${button('Add', 'second')}</p>
      <button id="pay" onclick="document.title = 'paid'"><b>Pay</b></button><p class="plain">Words</p>
      <script>document.addEventListener('click', (e) => { if (e.target.className) document.title = 'plain' })</script>`);
    expect(await titleAfter('click(control("button", "Add", nth=2))')).toBe('second');
    expect(await titleAfter('click(control("button", "Add", nth=1))')).toBe('first');
    expect(await titleAfter('click(control("button", like="cart ({})"))')).toBe('Cart (3)');
    expect(await titleAfter('click(control(css="#pay b"))')).toBe('paid');
    expect(await titleAfter('click(control(css=".plain"))')).toBe('plain');
    expect(await titleAfter('click(control("button", "Add", css="div + p > *"))')).toBe('second');
    expect(await act('click(control(css="button"))')).toMatch(
      said('errors/ambiguous-control', { reference: 'control(css="button")', matches: [ANY] }),
    );
    expect(await act('click(control(css="p["))')).toContain(says('errors/browser/bad-selector', { css: 'p[' }));
    expect(await act(`click(control(css='[value^="h"]'))`)).toContain(says('errors/browser/value-selector'));
    for (const bad of ['"button", "Add", nth=0', '"button"', '"button", "Add", like="A{}"', '"button", "Add", row=1']) {
      expect(await act(`click(control(${bad}))`)).toMatch(
        said('errors/call-syntax', { line: ANY, expected: 'control' }),
      );
    }
  });

  test('does not take the button of the row before for one whose own is just out of view', async () => {
    await show(`<p>Tea</p>${button('Order', 'tea')}<p>Coffee</p>${GAP}${button('Order', 'coffee')}`);
    expect(await titleAfter('click(control("button", "Order", near="Coffee"))')).toBe('coffee');
  });

  test('does not reach behind a dialog, but does reach the end of a long one', async () => {
    await show(`${GAP}${button('Save', 'page')}<dialog>${GAP}${button('Save', 'dialog')}</dialog>
      <script>document.querySelector('dialog').showModal(); document.querySelector('dialog').scrollTop = 0</script>`);
    expect(await titleAfter('click(control("button", "Save"))')).toBe('dialog');
  });

  test('twins are one only if they lead to the same address', async () => {
    const [help, other] = [page('<title>Help</title>'), page('<title>Other</title>')];
    await show(`<a href="${help}">Help</a> <a href="${help}" data-scoped>Help</a> <a href="${help}">More</a> <a href="${other}">More</a>
      <a href="#">Edit</a> <a href="#">Edit</a> <a href="${help}" data-id=1>Remove</a> <a href="${help}" data-id=2>Remove</a>`);
    for (const name of ['More', 'Edit', 'Remove']) {
      expect(await act(`click(control("link", "${name}"))`)).toMatch(
        said('errors/ambiguous-control', { reference: ANY, matches: [ANY] }),
      );
    }
    expect(await titleAfter('click(control("link", "Help"))')).toBe('Help');
  });
});

describe('after a navigation', () => {
  const form = page(`<p>Welcome aboard</p><input aria-label="Name">${button('Send', 'sent')}`);

  test('the queue goes on with calls that name no id', async () => {
    const reply = await act(`navigate("${form}")\nfind("aboard")\nclick(control("button", "Send"))`);
    expect(reply).toContain(says('effects/browser/found', { number: 1, count: 1, excerpts: ['Welcome aboard'] }));
    expect(screenOf(reply)).toMatch(/^Page: sent/);
  });

  test('a call with an id is dropped, and so is a change that was to follow it, but not a reading', async () => {
    const reply = await act(`navigate("${form}")\ntype(@{Name}, "Ola")\nclick(control("button", "Send"))\nread()`);
    expect(reply).toContain(says('effects/not-run', { calls: ['type', 'click'], reason: 'navigation', limit: 100 }));
    expect(reply).toMatch(said('effects/browser/read', { text: 'Welcome aboard', part: 1, parts: 1, cut: false }));
    expect(screenOf(reply)).not.toMatch(/^Page: sent/);
  });
});

describe('read and find', () => {
  test('read gives the address of each link, and find matches across one', async () => {
    await show(
      '<p>The order “<a href="/orders/7?x=1">Seven</a>” was saved. <a href="#top">Up</a></p>' +
        '<p><a href="/out?sectok=4f2a">Log out</a></p><p><a href="https://shop.test/a">Shop</a></p>',
    );
    expect(await act('read()')).toContain('Seven (/orders/7?x=1) ” was saved. Up\nLog out\nShop <https://shop.test/a>');
    const excerpts = ['The order “Seven” was saved. Up'];
    expect(await act('find("“Seven” was")')).toContain(
      says('effects/browser/found', { number: 1, count: 1, excerpts }),
    );
    expect(await act('navigate("/orders/7?x=1")')).toContain(`${site.origin}/orders/7?x=1`);
  });

  test('find reaches the end of a long field', async () => {
    await show(`<textarea aria-label="Notes">${'filler '.repeat(300)}needle</textarea>`);
    expect(await act('find("needle")')).toMatch(
      said('effects/browser/found', { number: 1, count: 1, excerpts: [ANY] }),
    );
  });

  test('they say what they could not cover', async () => {
    await show(`<div id="d"></div><script>let at = d; for (let i = 0; i < 420; i++) at = at.appendChild(document.createElement('div'));
      at.textContent = 'needle'</script>`);
    const gaps = { tooDeep: true };
    expect(await act('find("needle")')).toContain(says('effects/browser/not-found', { text: 'needle', gaps }));
    expect(await act('read()')).toContain(says('effects/browser/gaps', { gaps }));
  });
});
