import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, test } from 'vitest';
import { processesUsing } from '../browser/processes.ts';
import { errand, tempDir } from '../support/cli.ts';
import { failed, LOCK, OLD_LOCK, seeOther, staffRig, withStatus } from './staff.ts';

const { state, record, save, replay } = staffRig();
const form = (fields) => `<form method=post action=/save>${fields}<button>Save</button></form>`;
const SAVE = 'click(control("button", "Save"))';

describe.each([
  ['an export', async () => (await record('/staff', LOCK, { names: { name: 'Maya Lind' } })).path],
  ['an old script', async () => save(OLD_LOCK, '/staff')],
])('%s', (kind, make) => {
  let made;
  const script = () => (made ??= make());

  test('works on the record that it is given, and on no look-alike', async () => {
    const path = await script();
    expect(await replay(path, { values: { name: 'Tom Berg' } })).toMatchObject({ status: 'done', posts: ['Tom Berg'] });
    for (const name of ['Ann Lee', 'Eva Holm', 'Jo Park']) {
      const result = await replay(path, { values: { name } });
      expect([result.status, result.posts, result.mayHaveActed], name).toEqual(['failed', [], undefined]);
    }
  });

  test.each([
    ['a 500', withStatus(500), failed('HTTP 500', { mayHaveActed: true })],
    ['a page that asks to sign in', seeOther('/tor'), failed('sign in', { signedOut: true })],
    ['an error page', seeOther('/broken'), failed('HTTP 500', { mayHaveActed: true })],
    ['a dropped connection', (response) => void response.destroy(), failed('may have taken effect')],
  ])('is not done after %s, and has sent once', async (_, answer, result) => {
    const path = await script();
    state.answer = answer;
    expect(await replay(path)).toMatchObject({ ...result, posts: ['Maya Lind'] });
  });

  test.runIf(kind === 'an export').each([
    ['another page', seeOther('/start'), 'the recording arrived at /staff'],
    ['a page where there was a redirect', () => '<p>Hm</p>', 'the recording got 303'],
    ['its page without the words that confirmed it', seeOther('/staff?ok=silent'), 'was not found'],
  ])('is not done at %s', async (_, answer, words) => {
    const path = await script();
    state.answer = answer;
    expect(await replay(path)).toMatchObject(failed(words));
  });
});

test('a search that leads straight to a look-alike is not worked on', async () => {
  const path = save(OLD_LOCK, '/direct');
  expect(await replay(path, { values: { name: 'Tom Berg' } })).toMatchObject({ status: 'done', posts: ['Tom Berg'] });
  for (const name of ['Ann Lee', 'Eva Holm'])
    expect(await replay(path, { values: { name } })).toMatchObject(failed('only looks like', { posts: [] }));
});

test.each([
  ['type(control("textbox", "Owner"), name)\npress("ArrowDown")'],
  ['type(control("textbox", "Owner"), f"{name}\\n")'],
])('a key does not take the suggestion of a look-alike: %s', async (calls) => {
  const complete = `if (/Enter|Down/.test(event.key)) { event.preventDefault();
    value = ['Ann Leeson', 'Tom Berg (Oslo)'].find((one) => one.startsWith(value)) }`;
  state.html = form(`<input name=a aria-label=Owner onkeydown="${complete}">`);
  const path = save(`name = "To"\n${calls}\n${SAVE}`);
  for (const values of [{}, { name: 'Tom Berg' }])
    expect(await replay(path, { values })).toMatchObject({ status: 'done', posts: ['a=Tom+Berg+%28Oslo%29'] });
  expect(await replay(path, { values: { name: 'Ann Lee' } })).toMatchObject(failed('"Ann Leeson"', { posts: [] }));
});

test('a refusal that kept the request out is safe to run again', async () => {
  const path = save(OLD_LOCK, '/staff');
  for (const answer of [withStatus(422), seeOther('/login?next=/staff')]) {
    state.answer = answer;
    const { status, mayHaveActed } = await replay(path);
    expect([status, mayHaveActed]).toEqual(['failed', undefined]);
  }
});

test('a request in the background is waited for and checked, unless the script lets it fail', async () => {
  state.html = `<button onclick="fetch('/api/save', { method: 'POST', keepalive: false })">Save</button>`;
  state.answer = (response) => void setTimeout(withStatus(500), 700, response);
  expect(await replay(save(SAVE))).toMatchObject(failed('POST /api/save was answered with HTTP 500'));
  state.answer = withStatus(500);
  expect((await replay(save(`may_fail("POST /api/{}")\n${SAVE}`))).status).toBe('done');
  state.html = '<button>Save</button>';
  expect(await replay(save(`${SAVE}\nexpect_sent("POST /api/save")`))).toMatchObject(failed('was not sent'));
});

test('a failure names each request of the last call that may have taken effect', async () => {
  const send = (path) => `await fetch('${path}', { method: 'POST' });`;
  state.html = `<button onclick="(async () => { ${send('/save')} ${send('/next')} })()">Save</button>`;
  const result = await replay(save(`${SAVE}\nexpect("Saved")`));
  expect(result).toMatchObject(failed('POST /save and POST /next may have taken effect'));
});

test('a page that only offers to sign in tells a run with a sign-in that it has lost it', async () => {
  state.html = '<p>Welcome</p><script>document.cookie = "session=1"</script>';
  await replay(save('expect("Welcome")'), { saveAs: 'me' });
  state.html = '<a href=/tor>Sign In</a>';
  const lost = await replay(save(SAVE), { as: 'me', heal: true });
  expect(lost).toMatchObject(failed('It asks to sign in', { signedOut: true, prompts: [] }));
  expect((await replay(save(SAVE))).signedOut).toBeUndefined();
  state.html = '<a href=/tor>Login history</a>';
  expect((await replay(save(SAVE), { as: 'me' })).signedOut).toBeUndefined();
});

test('a new connection for each request breaks neither a socket nor a request to another origin', async () => {
  const seen = [];
  const other = createServer(({ method }, response) => {
    seen.push(method);
    response.writeHead(200, { 'access-control-allow-origin': '*' }).end('Fetched');
  }).on('upgrade', ({ headers }, socket) => {
    seen.push(headers.connection);
    socket.destroy();
  });
  await once(other.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${other.address().port}`;
  state.html = `<p>Wait</p><script>new WebSocket('ws://${host}').onclose = async () =>
    document.body.append(await (await fetch('http://${host}')).text())</script>`;
  const { status } = await replay(save('expect("Fetched", 20)'));
  other.close();
  expect([status, seen]).toEqual(['done', ['Upgrade', 'GET']]);
});

test('a form that the browser or the site hands back fails a script that did not expect that', async () => {
  state.html = form('<input name=a type=email aria-label=Mail>');
  const fill = (mail, more = '') => save(`type(control("textbox", "Mail"), "${mail}")\n${SAVE}\n${more}`);
  expect(await replay(fill('nobody'))).toMatchObject(failed('"Mail" is marked as invalid', { posts: [] }));
  state.answer = () => `<p>Not saved: a@b.test is taken</p>${state.html}`;
  expect(await replay(fill('a@b.test', 'expect("a@b.test")'))).toMatchObject(failed('the site says "Not saved'));
  expect((await replay(fill('a@b.test', 'expect("is taken")'))).status).toBe('done');
});

test('a tab that crashes once its form has arrived may have taken effect', async () => {
  const folder = tempDir();
  state.html = form('<input name=a value=1>');
  state.answer = (response) => {
    const renderers = processesUsing(folder).filter(({ line }) => line.includes('--type=renderer'));
    spawnSync('kill', ['-KILL', ...renderers.map(({ pid }) => String(pid))]);
    setTimeout(() => response.destroy(), 300);
  };
  const { stdout } = await errand(['replay', save(SAVE), '--json'], { env: { TMPDIR: folder } });
  expect(JSON.parse(stdout)).toMatchObject(failed('may have taken effect', { mayHaveActed: true }));
  expect(state.posts).toEqual(['a=1']);
});

test('expect wants whole words, in a clause that does not deny them', async () => {
  const cases = {
    'Not saved: the name is taken': false,
    'Your changes could not be saved.': false,
    'Unsaved changes': false,
    'Saved? Saving failed': true,
    'Nicht gespeichert': false,
    'No errors. Changes saved!': true,
    'Order no. 7 saved': true,
  };
  for (const [words, isSaid] of Object.entries(cases)) {
    state.html = `<p>${words}</p>`;
    const { status } = await replay(save(`expect("${words.startsWith('Nicht') ? 'Gespeichert' : 'Saved'}")`));
    expect(status, words).toBe(isSaid ? 'done' : 'failed');
  }
});

test('text gives a value, and never the next label or the words of an error', async () => {
  const read = (path) => replay(save('done(text("Tracking number"))', path));
  for (const html of [
    '<table><tr><th>Tracking number<td><tr><th>Carrier<td>DHL</table>',
    '<dl><dt>Tracking number<dd><dt>Carrier<dd>DHL</dl>',
    '<p>Tracking number:</p><p>Carrier: DHL</p>',
    '<p>Tracking number could not be loaded</p>',
  ]) {
    state.html = html;
    expect(await read(), html).toMatchObject(failed('no value'));
  }
  expect(await read('/broken')).toMatchObject(failed('HTTP 500'));
  state.html = '<dl><dt>Tracking number<dd>Z-9<dt>Carrier<dd>DHL</dl>';
  expect((await read()).answer).toBe('Z-9');
});

describe('a field that changes its value after it was typed', () => {
  const field = (code) => `<input name=a aria-label=Amount onblur="${code}">`;
  const CLAMPED = field('this.value = Math.min(this.value, 50)');
  const TYPE = 'type(control("textbox", "Amount"), "120")';

  test.each([
    ['on blur', form(CLAMPED), SAVE],
    ['before a send by script', `${CLAMPED}<button onclick="fetch('/save', { method: 'POST' })">Save</button>`, SAVE],
    ['before Enter in another', form(`${CLAMPED}<input aria-label=Note>`), 'type(control("textbox", "Note"), "x\\n")'],
  ])('%s is not sent', async (_, html, last) => {
    state.html = html;
    expect(await replay(save(`${TYPE}\n${last}`))).toMatchObject(failed('changed "120" to "50"', { posts: [] }));
  });

  test('is sent if it only writes the value in its own way, or a button was meant to change it', async () => {
    state.html = form(
      `${field('this.value = Number(this.value).toFixed(2)')}<button type=button onclick="a.value++">More</button>`,
    );
    expect((await replay(save(`${TYPE}\n${SAVE}`))).posts).toEqual(['a=120.00']);
    expect((await replay(save(`${TYPE}\nclick(control("button", "More"))\n${SAVE}`))).posts).toEqual(['a=121']);
  });
});
