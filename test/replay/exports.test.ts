import { expect, test } from 'vitest';
import { errand } from '../support/cli.ts';
import { failed, LOCK, seeOther, staffRig } from './staff.ts';

const { rig, state, record, replay } = staffRig();
const SAVE = 'click(control("button", "Save"))';
const form = (fields) => `<form method=post action=/save>${fields}<button>Save</button></form>`;
const type = (name, text) => `type(control("textbox", "${name}"), "${text}")`;

test('an export ties its target to the search, and says what the send came to', async () => {
  const { source, run } = await record('/staff', LOCK, { task: 'Lock Maya Lind.' });
  expect(source).toBe(`# errand-script: 1
# task: Lock {{ person }}.
# url: ${rig.site.origin}/staff

person = "Maya Lind"

type(control("searchbox", "Suche"), f"{person}\\n")
click(control("button", "Sperren", near=person))
expect_sent("POST /staff/{}/lock", status=303, page="/staff?ok")
expect("Das Konto {} ist jetzt gesperrt.")
done(old("Ok"))
`);
  const verify = () =>
    errand(['runs', 'export', run, '--verify', '--script-wait', '0'], { env: { ERRAND_HOME: rig.home } });
  expect(await verify()).toMatchObject({
    code: 0,
    stdout: source,
    stderr: expect.stringContaining('as far as line 8'),
  });
  state.button = 'Löschen';
  expect(await verify()).toMatchObject({ code: 1, stdout: source, stderr: expect.stringContaining('was not found') });
  expect(state.posts).toEqual([]);
});

test('it outlasts counts, a section that is open, and a welcome that comes only once', async () => {
  const page = (count, isFirst) => `<a href=#>Issues ${count}</a>
    <p><a href=#>Published (${count})</a></p><p><button onclick="top.value = 'yes'" form=none>Apply</button></p><p><a href=#>More</a></p><p><button>Apply</button></p>
    <details ${isFirst ? '' : 'open'}><summary>Options</summary>${form('<input type=hidden name=a value=1>')}</details>
    ${isFirst ? '<dialog id=d>Welcome! <button onclick="d.close()">Start</button></dialog><script>d.showModal()</script>' : ''}`;
  state.html = page(47, true);
  const { path, source } = await record('/page', [
    'click(control("button", "Start"))',
    'click(control("link", "Issues 47"))',
    'click(control("button", "Apply", "Published (47)"))',
    'click(control("button", "Options"))',
    SAVE,
  ]);
  expect(source).not.toContain('47"');
  for (const isFirst of [false, true]) {
    state.html = page(48, isFirst);
    expect(await replay(path), source).toMatchObject({ status: 'done', posts: ['a=1'] });
  }
});

test('a footer that comes into view is no proof', async () => {
  const footer = '<p>Thank you for creating with Pressed.</p><p>Made in Oslo</p>';
  const menu = '<p>One</p><p>Two</p><p>Three</p><p>Four</p><p>Five</p>';
  state.html = `${menu}${form('<input name=a aria-label=Title>')}<div style="height: 2000px"></div>${footer}`;
  state.answer = () => `${menu}<p>Eintrag angelegt.</p>${footer}`;
  const { path } = await record('/page', [type('Title', 'Seeds'), SAVE]);
  state.answer = () => `${menu}<p>Eintrag fehlt.</p>${footer}`;
  expect(await replay(path)).toMatchObject(failed('"Eintrag angelegt." was not found'));
});

test('the help on a form that a link opens is no proof', async () => {
  state.html = '<a href="/page?csrf_token=a1b2c3d4e5f6a7b8">Edit</a>';
  const help = '<p>A mail will be sent to each successfully added user.</p><p>Fill in every field.</p>';
  state.html += `<script>if (location.search) document.body.innerHTML = '${help}${form('')}'</script>`;
  const { source } = await record('/page', ['click(control("link", "Edit"))', SAVE]);
  expect(source.match(/^expect.*/gm)).toEqual([
    expect.stringContaining('expect_sent("GET /page"'),
    expect.stringContaining('expect_sent("POST /save"'),
    'expect("Fertig.")',
  ]);
});

test('each field has a parameter of its own, named as a person would, and a refused try is left out', async () => {
  const labels = ['Billing city *', 'Shipping city (optional)', 'Enter your e-mail:', 'Confirm e-mail', 'Имя'];
  state.html = form(labels.map((label, at) => `<p><input name=f${at} aria-label="${label}" pattern="[^!]*">`).join(''));
  const calls = ['Oslo', 'Oslo', 'a@b.test', 'a@b.test', 'Ol!'].map((text, at) => type(labels[at], text));
  const { path, source } = await record('/page', [...calls, SAVE, type('Имя', 'Olga'), SAVE]);
  expect(source.match(/^\S+(?= = )/gm)).toEqual(['billing_city', 'shipping_city', 'email', 'имя']);
  const { posts } = await replay(path, { values: { shipping_city: 'Bern', email: 'c', имя: 'Ida' } });
  expect(posts).toEqual(['f0=Oslo&f1=Bern&f2=c&f3=c&f4=Ida']);
});

test('a record that the task names becomes a parameter, whatever stands around it', async () => {
  const item = (name) =>
    `<li>${name} (${name[0]}@x.test) <button onclick="fetch('/x', { method: 'POST', body: '${name}' })">Remove</button>`;
  state.html = `<ul>${['Maya Lind', 'Tom Berg', 'Ann Leeson'].map(item).join('')}</ul>`;
  const { path } = await record('/page', ['click(control("button", "Remove", "Maya Lind"))'], {
    names: { name: 'Maya Lind' },
  });
  expect(await replay(path, { values: { name: 'Tom Berg' } })).toMatchObject({ status: 'done', posts: ['Tom Berg'] });
  for (const name of ['Ann Lee', 'Ann {}'])
    expect(await replay(path, { values: { name } })).toMatchObject({ status: 'failed', posts: [] });
});

test('a record that was searched for, and then opened by its address, is not worked on for another name', async () => {
  const jump = `navigate("${rig.site.origin}/direct?q=Ma")`;
  const calls = [LOCK[0], jump, 'click(control("button", "Sperren"))'];
  const { path } = await record('/staff', calls, { task: 'Lock Maya Lind.' });
  expect(await replay(path)).toMatchObject({ status: 'done', posts: ['Maya Lind'] });
  expect(await replay(path, { values: { person: 'Tom Berg' } })).toMatchObject({ status: 'failed', posts: [] });
});

test("the report of a change names the replay's values, unless it has a figure of its own", async () => {
  const answerFor = async (answer) => {
    const { path } = await record('/staff', LOCK, { task: 'Lock Maya Lind.', answer });
    return (await replay(path, { values: { person: 'Tom Berg' } })).answer;
  };
  expect(await answerFor('I locked Maya Lind.')).toBe('[old] I locked Tom Berg.');
  expect(await answerFor('I locked Maya Lind after 9 years.')).toBe('[old] I locked Maya Lind after 9 years.');
});

test('an answer is not its own label', async () => {
  state.html = '<p>Open day 2023</p>';
  const { source } = await record('/page', [], { task: 'Which page is the oldest?', answer: 'Open day 2023' });
  expect(source).toContain('done(old("Open day 2023"))');
});

test("an address's token is not kept, but its run still replays", async () => {
  state.html = form('');
  state.answer = seeOther('/start');
  const address = '/page?lang=de&access_token=s3cr%2Bet-77';
  const { source, path, run } = await record(address, [`navigate("${rig.site.origin}${address}")`, SAVE]);
  expect(source).not.toContain('s3cr');
  expect(() => rig.errand.replay(path)).toThrow('"access_token" has no value');
  for (const [script, values] of [[run], [path, { access_token: 's3cr+et-77' }]]) {
    rig.site.hits.length = 0;
    expect([(await replay(script, { values })).status, rig.site.hits.slice(0, 2)]).toEqual([
      'done',
      [address, address],
    ]);
  }
});
