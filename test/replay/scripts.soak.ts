import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createErrand, scriptedModel } from 'errand-agent';
import { describe, expect, onTestFinished, test } from 'vitest';
import { agentRig, textOf } from '../support/agent.ts';
import { cleanEnv, errand, tempDir } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';
import { DONE, FILL, OPEN_FORM, SEND, shop } from './shop.ts';

const site = shop();
let html = '';
const rig = agentRig({ ...site.routes, '/page': () => `<!doctype html><title>Page</title>${html}`, '/hit': 'ok' });
const hits = () => rig.site.hits.flatMap((path) => (path.startsWith('/hit?') ? decodeURIComponent(path.slice(5)) : []));
const button = (name, says = name) => `<button onclick="fetch('/hit?${says}')">${name}</button>`;

function save(source, path = '/page') {
  const file = join(tempDir(), 'job.py');
  writeFileSync(file, `# task: Order for {{ name }}\n# url: ${rig.site.origin}${path}\n${source}`);
  return file;
}

async function replay(script, { replies = [], ...options } = {}) {
  rig.site.hits.length = 0;
  const model = scriptedModel(replies);
  const result = await rig.errand.replay(script, { model, scriptWait: 0, ...options }).result;
  return { ...result, prompts: model.requests.map(textOf) };
}

test('the commands export a run, and replay it with other values and a fresh answer', async () => {
  site.orders.length = 0;
  const answer = action('done("Your order number is A-101.")');
  await rig.run('/enter', [OPEN_FORM, action('click(99)'), FILL, SEND, answer], { task: 'Order for Maya.' });
  const options = { cwd: tempDir(), env: { ERRAND_HOME: rig.home } };
  const { stdout: script } = await errand(['runs', 'export', 'last'], options);
  expect(script).toBe(`# errand-script: 1
# task: Order for {{ name }}.
# url: ${rig.site.origin}/enter

name = "Maya"

click(control("link", "Order form"))
type(control("textbox", "Name"), name)
click(control("button", "Send"))
expect_sent("POST /order", status=303, page="/thanks")
expect("Thank you")
order_number = text("Order number")
done(f"Your order number is {order_number}.")
`);
  // As Notepad saves it.
  writeFileSync(join(options.cwd, 'order.py'), `\ufeff${script.replaceAll('\n', '\r\n')}`);
  const name = '007 "); fail("x {name} </action> \\n é';
  const replayed = await errand(['replay', 'order.py', '--set', `name=${name}`], options);
  expect(replayed).toMatchObject({ code: 0, stdout: 'Your order number is A-102.\n' });
  expect(replayed.stderr).toContain('0 tokens');
  expect(site.orders.map((order) => order.name)).toEqual(['Maya', name]);
});

describe('finding a target again', () => {
  const row = (name, sells = true) =>
    `<tr><td>${name}<td>$${name.length}.00<td>${sells ? button('Add', name) : 'None'}`;
  const card = (name, sells = true) =>
    `<div><a href=#>${name}</a><p>In stock</p>${sells ? button('Add', name) : ''}</div>`;

  test.each([
    ['table', (...items) => `<table>${items.map((item) => row(...item)).join('')}</table>`],
    ['list of cards', (...items) => items.map((item) => card(...item)).join('')],
  ])('in a %s it follows its own item, and never takes another', async (_, page) => {
    html = page(['Cup'], ['Mug'], ['Teapot']);
    const { run } = await rig.run('/page', [action('click(control("button", "Add", "Mug"))'), DONE]);
    html = page(['Mug'], ['Teapot'], ['Cup']);
    expect([(await replay(run)).status, hits()]).toEqual(['done', ['Mug']]);
    for (const [items, reason] of [
      [[['Mug', false], ['Teapot']], 'was not found'],
      [[['Mug XL'], ['Cup']], 'was not found'],
      [[['Mug'], ['Cup'], ['Mug']], 'has 2 matches'],
    ]) {
      html = page(...items);
      const result = await replay(run);
      expect([result, hits()]).toMatchObject([{ status: 'failed', answer: expect.stringContaining(reason) }, []]);
    }
  });

  test('it is waited for and scrolled to, but not taken from among several out of view', async () => {
    const far = '<div style="height: 2000px"></div>';
    const late = `<script>setInterval(() => ++window.n === 3 && document.querySelector('[hidden]').removeAttribute('hidden'), 200); n = 0</script>`;
    html = `<p hidden>${button('Late')}</p>${far}${button('Far')}${far}${button('Twin')}${far}${button('Twin')}${late}`;
    const clicks = (...names) => save(names.map((name) => `click(control("button", "${name}"))`).join('\n'));
    const { answer } = await replay(clicks('Late', 'Far', 'Twin'), { scriptWait: 30 });
    expect([answer, hits()]).toEqual([expect.stringMatching(/job.py:5: .*has 2 matches/), ['Late', 'Far']]);
  });

  test('a box ends as it was recorded, and a site that no longer confirms fails the replay', async () => {
    const page = (checked, says) => `<label><input id=wrap type=checkbox ${checked}>Gift wrap</label>
      <button onclick="fetch('/hit?' + wrap.checked); this.after('${says}')">Save</button>`;
    html = page('', 'Saved as order 17');
    const { run } = await rig.run('/page', [action('click(1)', 'click(2)'), DONE]);
    html = page('checked', 'Saved as order 18');
    expect([await replay(run), hits()]).toMatchObject([{ answer: '[old] Ordered', old: true }, ['true']]);
    html = page('', 'Your card was refused');
    expect((await replay(run)).answer).toContain('"Saved as order" was not found');
  });
});

test('a value copied from the page is read afresh, a secret goes by name, and data is fresh or marked', async () => {
  const page = (code, price) => `<p>Your code is ${code}. Enter it below.</p><label>Code <input id=c></label>
    <label>Password <input id=p type=password></label><button onclick="fetch('/hit?' + c.value + p.value)">Go</button>
    <table><tr><th>Item<th>Stock<th>Price<tr><td>Cup<td>4<td>$9.00<tr><td>Mug<td>2<td>$${price}</table>`;
  const env = cleanEnv({ ERRAND_SECRET_PW: 'swordfish-9' });
  const own = createErrand({ cwd: tempDir(), env });
  onTestFinished(() => own.close());
  const schema = { type: 'object', properties: { price: { type: 'number' }, cheap: { type: 'boolean' } } };
  const calls = action('type(1, "K-551")', 'type_secret(2, "PW")', 'click(3)');
  const model = scriptedModel([calls, action('done({"price": 24.5, "cheap": False})')]);
  html = page('K-551', '24.50');
  const url = `${rig.site.origin}/page`;
  const { run } = await own.run('Price the Mug', { url, model, schema });
  expect((await errand(['runs', 'export', run], { env })).stdout).toContain(
    'type_secret(control("textbox", "Password"), "PW")',
  );
  html = page('Z-7', '1,030.00');
  rig.site.hits.length = 0;
  const result = await own.replay(run, { schema }).result;
  expect([result, hits()]).toMatchObject([{ data: { price: 1030, cheap: false }, old: true }, ['Z-7swordfish-9']]);
});

test.each([
  ['What does the cheapest item cost?', '<tr><th>Item<th>Stock<th>Price<tr><td>Cup<td>4<td>$9.00', true],
  ['What does the cheapest item cost?', '<tr><td>Cup<td>$9.00', true],
  ['What does a cup cost?', '<tr><th>Item<th>Stock<th>Price<tr><td>Cup<td>4<td>$9.00', false],
])('a value from a row that the agent chose is marked as old: %s %s', async (task, rows, isOld) => {
  html = `<table>${rows}</table>`;
  const { run } = await rig.run('/page', [action('done("$9.00")')], { task });
  html = html.replace('9.00', '99.00');
  expect((await replay(run)).answer).toBe(isOld ? '[old] $99.00' : '$99.00');
});

test('what the user answered is asked again', async () => {
  html = `<input aria-label=Code onchange="fetch('/hit?' + this.value)">`;
  const answering = (code) => ({ user: { ask: async () => code } });
  const { run } = await rig.run(
    '/page',
    [action('ask_user("Code?")'), action('type(1, "4711\\n")'), DONE],
    answering('4711'),
  );
  expect([(await replay(run, answering('0815'))).status, hits()]).toEqual(['done', ['0815']]);
});

test('--heal lets the agent repair a line, and the mended script needs no model', async () => {
  const page = (name) => `<label>Name <input id=n></label>
    <button onclick="fetch('/hit?' + n.value); this.after('Ticket: T-' + n.value.length)">${name}</button>`;
  const path = save(
    'name = "Maya"\ntype(control("textbox", "Name"), name)\nclick(control("button", "Send"))\ndone(text("Ticket"))',
  );
  const old = readFileSync(path, 'utf8');
  html = page('Submit');
  expect(await replay(path)).toMatchObject({ status: 'failed', cause: 'script', prompts: [] });

  const replies = [action('click(control("button", "Submit"))'), action('done("T-3")')];
  const healed = await replay(path, { heal: true, values: { name: 'Tom' }, replies });
  expect([healed, hits()]).toMatchObject([{ answer: 'T-3', mended: path.replace('.py', '.mended.py') }, ['Tom']]);
  expect(healed.prompts[0]).toMatch(/Order for Tom.*type\(control\("textbox", "Name"\), "Tom"\).*stopped at click/s);
  expect(readFileSync(path, 'utf8')).toBe(old);
  expect([await replay(healed.mended), hits()]).toMatchObject([{ answer: 'T-4', prompts: [] }, ['Maya']]);
});

describe('a script with more Python', () => {
  const SOURCE = `import datetime
rounds = 2
if exists(control("button", "Dismiss")):
    click(control("button", "Dismiss"))
for _ in range(rounds):
    click(control("button", "Add"))
type(control("textbox", "Day"), str(datetime.date(2030, 2, 27) + datetime.timedelta(days=rounds)) + "\\n")
assert rounds < 9, "too many"
print(text("Stock"), screen.title)`;
  const page = (add) => `<p>Stock: 12</p>${button(add)}<input aria-label=Day onchange="fetch('/hit?' + this.value)">`;

  test('runs in the sandbox, past the step limit and the guard against repeats', async () => {
    html = page('Add');
    const result = await replay(save(SOURCE), { values: { rounds: '9' }, maxSteps: 2, heal: true });
    expect(result).toMatchObject({
      answer: expect.stringMatching(/job.py:10: AssertionError: too many$/),
      prompts: [],
    });
    expect(hits()).toEqual([...Array(9).fill('Add'), '2030-03-08']);
  });

  test('keeps its loop when it is mended', async () => {
    html = page('Add one');
    const replies = [action('click(control("button", "Add one"))'), DONE];
    const { mended } = await replay(save(SOURCE), { heal: true, replies });
    expect([(await replay(mended)).answer, hits()]).toEqual(['12 Page', ['Add one', 'Add one', '2030-03-01']]);
  });

  test('does nothing if a later line has a slip', async () => {
    html = page('Add');
    const result = await replay(save('click(control("button", "Add"))\nclik(1)'));
    const answer = expect.stringContaining('job.py:4: "clik" is not defined. Did you mean "click"?');
    expect([result, hits()]).toMatchObject([{ error: 'input', answer }, []]);
  });
});

test('an interrupted script goes on from its last new page, unless it may have sent something since', async () => {
  const calls = [OPEN_FORM, FILL, SEND].map((reply) => reply.split('\n')[1]);
  const path = save(`name = "Maya"\n${calls.join('\n')}\ndone(text("Order number"))`, '/enter');
  async function stopAndResume(stopsAt) {
    site.orders.length = 0;
    const run = rig.errand.replay(path, { onEvent: (event) => stopsAt(event, run) });
    site.onOrder = () => stopsAt({}, run);
    expect((await run.result).cause).toBe('interrupted');
    site.onOrder = undefined;
    return rig.errand.resume(run.id).result;
  }
  const early = await stopAndResume(
    ({ type, call }, run) => type === 'called' && call.startsWith('type') && run.stop(),
  );
  expect([early.answer, site.orders]).toEqual([
    'A-101',
    [{ name: 'Maya', cookie: expect.stringContaining('visitor') }],
  ]);

  const late = await stopAndResume(({ type }, run) => !type && run.stop());
  expect(late).toMatchObject({ status: 'needs_user', answer: expect.stringContaining('may have taken effect') });
  const model = scriptedModel([DONE]);
  expect((await rig.errand.resume(late.run, { heal: true, model }).result).status).toBe('done');
  expect([textOf(model.requests[0]), site.orders.length]).toEqual([expect.stringContaining('may or may not'), 1]);
});

test("a suite's task may be a script", async () => {
  const script = save('word = ...\nexpect(word)');
  const tasks = ['{{ there }}', 'Absent'].map((word, index) => ({ name: `t${index}`, script, set: { word } }));
  html = '<p>Present</p>';
  const cwd = tempDir({
    'suite.json': JSON.stringify({ vars: { there: 'Present' }, settings: { scriptWait: 0 }, tasks }),
  });
  const { stdout } = await errand(['eval', 'suite.json', '--json', '--model', 'openai:has-no-key'], { cwd });
  expect(JSON.parse(stdout).results).toMatchObject([
    { outcome: 'passed' },
    { outcome: 'failed', reason: expect.stringContaining('was not found') },
  ]);
});

test.each([
  ['# errand-script: 2\nback()', {}, 'has format version 2'],
  ['# nothing', {}, 'has no calls'],
  ['name = "x"\nback()', { values: { nmae: 'y' } }, 'Did you mean "name"?'],
  ['name = ...\nback()', {}, 'job.py:1: "name" has no value'],
  ['count = 1\nback()', { values: { count: 'few' } }, 'expected a number'],
  ['back()', { heal: true }, '--heal needs to know the task'],
  [undefined, {}, 'it does not exist'],
])('%j with %j is refused at once', (source, options, message) => {
  const folder = tempDir(source === undefined ? {} : { 'job.py': source });
  expect(() => rig.errand.replay(join(folder, 'job.py'), options)).toThrow(message);
});

test('a script is resumed past a click that the record shows to have sent nothing', async () => {
  html = `<button onclick="this.after('Open')">Menu</button>`;
  const { run } = await replay(save('click(control("button", "Menu"))\nexpect("Ready")'));
  html += '<p>Ready</p>';
  expect(await rig.errand.resume(run).result).toMatchObject({ status: 'done' });
});
