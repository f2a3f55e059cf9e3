import { describe, expect, test } from 'vitest';
import { ANY, said, says } from '../support/prompts.ts';
import { startRig } from './rig.ts';

const answer = (status) => (_request, response) => response.writeHead(status).end();
let posts = 0;
const { site, act, show } = await startRig([], {
  '/fine': answer(200),
  '/broken': answer(500),
  '/absent': answer(404),
  '/cut': (request) => request.socket.destroy(),
  '/form': ({ method }, response) => {
    const notice = `<p class="success">The order “<a href="/orders/7">No. ${method === 'POST' && ++posts}</a>” was saved.</p>`;
    response.setHeader('content-type', 'text/html; charset=utf-8');
    response.end(`<h1>Order</h1>${method === 'POST' ? notice : ''}<form method="post"><button>Save</button></form>`);
  },
});

const effectOf = async (call) => (await act(call)).replace(/\s*\nPage: .*/s, '');
async function clickOn(code, html = '') {
  await show(`<button id="go">Go</button>${html}<script>go.onclick = async () => { ${code} }</script>`);
  return effectOf('click(@{Go})');
}
const listed = (...shown) => ({ shown, more: 0 });
const changed = (vars) =>
  says('effects/changed', {
    redrawn: false,
    scrolled: false,
    updated: listed(),
    added: listed(),
    removed: listed(),
    ...vars,
  });
const withoutIds = (text) => text.replace(/\[\d+\] /g, '');

describe('a request', () => {
  const failed = (method, path, outcome) =>
    said('effects/browser/requests-failed', {
      requests: [{ method, url: site.origin + path, earlier: false, ...outcome }],
      more: 0,
    });

  test.each([
    [`fetch('/broken?token=1', { method: 'POST' })`, 'POST', '/broken', { status: 500 }],
    [`const x = new XMLHttpRequest(); x.open('GET', '/absent'); x.send()`, 'GET', '/absent', { status: 404 }],
    [`fetch('/cut', { method: 'PUT' }).catch(() => {})`, 'PUT', '/cut', { error: ANY }],
  ])('that fails is told: %s', async (code, method, path, outcome) => {
    expect(await clickOn(code)).toMatch(failed(method, path, outcome));
  });

  test('that works is told where the screen shows nothing of it', async () => {
    expect(await clickOn(`fetch('/fine', { method: 'POST' })`)).toBe(
      says('effects/sent-unseen', { method: 'POST', url: `${site.origin}/fine`, status: 200 }),
    );
  });

  test('of a poll is not the doing of a later call', async () => {
    await clickOn(`go.onclick = null; setInterval(() => fetch('/broken'), 60)`);
    expect(await effectOf('wait(0.2)')).not.toContain('/broken');
  });
});

test('a form that posts back to its own address tells what changed, with a notice in one sentence', async () => {
  await act(`navigate("${site.origin}/form")`);
  for (const number of [1, 2]) {
    const effect = await effectOf('click(@{Save})');
    expect(effect).toContain(`The order “No. ${number}” was saved`);
    expect(effect).not.toContain('Save"');
  }
});

test('a page that has loaded again does not tell the controls at its top as new', async () => {
  await show(`<script>history.scrollRestoration = 'manual'</script><a href="/a">Home</a>
    <p style="margin-top: 2000px"><button onclick="location.reload()">Again</button></p>`);
  await act('scroll("bottom")');
  expect(await effectOf('click(@{Again})')).not.toContain('Home');
});

describe('a notice', () => {
  const toast = (attributes, text, then = 'toast.remove()') => `document.body.insertAdjacentHTML('beforeend',
    '<div id="toast" ${attributes}>${text}</div>'); setTimeout(() => ${then}, 250)`;
  const passed = says('effects/passed', { notices: ['Room is taken'] });

  test.each(['role="alert"', 'style="position: fixed; top: 0; right: 0"'])(
    'that has gone is told: %s',
    async (mark) => {
      expect(await clickOn(toast(mark, 'Room is taken'))).toBe(passed);
    },
  );

  test('is told although the page has moved on', async () => {
    expect(await clickOn(toast('role="alert"', 'Room is taken', `location.assign('/form')`))).toContain(passed);
  });

  test('is told if it is out of view', async () => {
    const html = '<p role="alert" id="out" style="margin-top: 3000px"></p>';
    expect(await clickOn(`out.textContent = 'Room is taken'`, html)).toContain(passed);
  });

  test.each([
    ['role="alert" style="color: white"', 'Nobody can read this'],
    ['role="status"', 'Saving…'],
  ])('is not told if it is hidden or only progress: %s', async (mark, text) => {
    expect(await clickOn(toast(mark, text))).toBe(says('effects/nothing'));
  });
});

test("the browser's reason for refusing a form is told", async () => {
  await show(
    '<form><label>Code <input pattern="\\d+" title="Only digits" value="x"></label><button>Send</button></form>',
  );
  expect(await effectOf('click(@{Send})')).toMatch(
    said('effects/browser/form-refused', { field: 'Code', message: ANY, hint: 'Only digits' }),
  );
});

test('a row that became selected is told', async () => {
  await show(`<div role="grid"><div role="row" aria-selected="false" style="display: flex">
    <div role="gridcell" onclick="this.parentNode.ariaSelected = true">Bolts</div><div role="gridcell">12</div></div></div>`);
  expect(withoutIds(await effectOf('click(@{Bolts})'))).toBe(changed({ updated: listed('gridcell "Bolts" selected') }));
});

describe('what changed', () => {
  test('starts with a notice, and leaves toolbar buttons out', async () => {
    const html = `<div role="toolbar"><button id="undo" disabled>Undo</button></div><div id="out"></div>`;
    const lines = '<p>One<p>Two<p>Three<p>Four<p class=error>Out of stock';
    expect(await clickOn(`undo.disabled = false; out.innerHTML = '${lines}'`, html)).toBe(
      changed({ added: { shown: ['Out of stock', 'One', 'Two', 'Three'], more: 1 } }),
    );
  });

  test('has what was removed, but not what was pushed out of view', async () => {
    const html = '<p id="old">Draft</p><div id="out"></div><p>Footer</p>';
    expect(await clickOn(`old.remove(); out.innerHTML = '<p style="height: 900px">Details'`, html)).toBe(
      changed({ added: listed('Details'), removed: listed('Draft') }),
    );
  });

  test('does not have what a pane scrolled away', async () => {
    await show(
      `<div aria-label="Log" style="height: 100px; overflow: auto"><p style="height: 300px">Start</p><p>End</p></div>`,
    );
    expect(await effectOf('scroll("bottom", @{Log})')).toBe(changed({ scrolled: true, added: listed('End') }));
  });

  test('has a new order', async () => {
    expect(await clickOn('list.append(list.firstChild)', '<ul id="list"><li>Tea<li>Coffee</ul>')).toBe(
      changed({ reordered: listed('Coffee', 'Tea') }),
    );
  });
});
