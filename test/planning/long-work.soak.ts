import { text } from 'node:stream/consumers';
import { scriptedModel } from 'errand-agent';
import { beforeEach, describe, expect, test } from 'vitest';
import { agentRig, COUNTER, press } from '../support/agent.ts';
import { codesOf, tracedPrompts, traceOf, tracesIn } from '../support/prompts.ts';
import { action, cast, eventsOf, FINISH, KEEP, plan, verdict } from './replies.ts';

const ROWS = 30;
const shop = {};
beforeEach(() => Object.assign(shop, { note: 'old', writes: [] }));

const forMembers = (page) => (request, response, url) =>
  request.headers.cookie === 'in=1' ? page(request, response, url) : '<title>Denied</title>';

const writing = (request) => {
  shop.writes.push(`${request.method} ${request.url}`);
  return '<title>Noted</title><a href="/list">List</a>';
};

const rig = agentRig({
  '/': COUNTER,
  '/sent': 'ok',
  '/post': "<button onclick=\"fetch('/write', { method: 'POST' })\">Send</button>",
  '/write': writing,
  '/pick': writing,
  '/items/3/delete': writing,
  '/start': (_request, response) => void response.writeHead(302, { 'set-cookie': 'in=1', location: '/note' }).end(),
  '/note': forMembers(async (request) => {
    if (request.method === 'POST') shop.note = new URLSearchParams(await text(request)).get('note');
    return `<title>Note</title><h1>Shop</h1><p>Kept: ${shop.note}</p>
      <form method=post><input type=hidden name=csrf value=x><label>Note <input name=note value="${shop.note}"></label><button>Save</button></form>
      <a href="/pick?id=3">Add to basket</a> <a href="/items/3/delete">Bin</a> <a href="/eager">Inbox</a>`;
  }),
  '/eager': '<title>Inbox</title><p>Two letters</p><script>fetch("/write", { method: "POST" })</script>',
  '/list': (_request, _response, url) => {
    const page = Number(url.searchParams.get('page') ?? 1);
    const rows = Array.from({ length: ROWS }, (_, at) => (page - 1) * ROWS + at + 1).map(
      (n) => `<tr style="height:60px"><td><a href="/item/${n}">Item ${n}</a><td>${n}`,
    );
    return `<title>List</title><form action=/list><input name=q aria-label=Search></form>
      <table><thead><tr><th>Name<th>Price</thead>${rows.join('')}</table>${page === 1 ? '<a href="?page=2">Next</a>' : ''}`;
  },
  '/framed': '<iframe src="/list?page=2"></iframe>',
  '/virtual': `<div id=box style="height:300px;overflow:auto"><div id=list role=list style="height:3000px;position:relative"></div></div>
    <script>(box.onscroll = () => { const first = Math.floor(box.scrollTop / 30);
      list.innerHTML = Array.from({ length: Math.min(11, 100 - first) }, (_, at) =>
        '<div role=listitem style="position:absolute;height:30px;top:' + (first + at) * 30 + 'px">Row ' + (first + at) + '</div>').join('') })()</script>`,
  '*': '',
});

const done = (answer = 'ok') => action(`done(${JSON.stringify(answer)})`);
const outputs = (run) =>
  eventsOf(run, 'computed').map(({ text }) => /<output>\n(.*)\n<\/output>/s.exec(text)?.[1] ?? text);
const link = (name) => `click(control("link", "${name}"))`;
const reading = (...pages) => JSON.stringify({ reason: 'To be sure.', verdict: 'read', pages });

const SUM = `total = 0
while True:
    total += sum(int(row["Price"]) for row in screen.tables[0].rows)
    links = [link for link in screen.links if link.name == "Next"]
    if not links:
        break
    click(links[0])
print(total)`;

describe('Python', () => {
  test('sees every row, link and control of a page, and what it works is known to the journal', async () => {
    const cells = [
      'print(sum(row[0].startswith("Item") for row in screen.rows), "Item 30" in screen.text, screen.links[29].url[-8:])',
      'table = screen.tables[0]\nprint(table.columns, dict(table.rows[-1]), table[0][1], table[0]["price"])',
      SUM,
      'old = screen\nnavigate("/framed")\nprint(len(screen.tables[0].rows), len(screen.links))',
      'old.rows',
    ];
    const run = await rig.run('/list', [...cells.map((cell) => action(cell)), done()], {
      strategy: 'code',
      readOnly: true,
    });
    expect(outputs(run).slice(0, 4)).toEqual([
      '30 True /item/30',
      "['Name', 'Price'] {'Name': 'Item 30', 'Price': '30'} 1 1",
      '1830',
      '30 30',
    ]);
    expect(eventsOf(run, 'computed')[4].ok).toBe(false);
    expect(eventsOf(run, 'calling')[0].targets).toMatchObject([{ role: 'link', name: 'Next' }]);
    expect(run.evidence.sent).toEqual([]);
    expect(codesOf(run)).toEqual([]);
  });

  test('gets all of a virtual list as a table, and a warning with its rows', async () => {
    const cells = ['print(len(screen.tables[0].rows))', 'print(len(screen.rows) < 100)'];
    const run = await rig.run('/virtual', [...cells.map((cell) => action(cell)), done()], { strategy: 'code' });
    expect(outputs(run).slice(0, 2)).toEqual(['100', 'True']);
    expect(eventsOf(run, 'advised')).toMatchObject([{ step: 2, code: 'effects/python/partial' }]);
  });

  test('does a subgoal, and the evaluator gets its code, its output and the rows that it read', async () => {
    const roles = cast({
      planner: [plan({ goal: 'Add up', python: true }, 'Look'), KEEP, FINISH],
      executor: [action(SUM), action('done(total)'), action('read()'), done(), done('1830')],
      evaluator: [verdict('confirmed')],
    });
    const prompts = tracedPrompts('overview', 'review/evidence');
    const run = await rig.run('/list', [], { strategy: 'planned', graph: false, prompts, modelFor: roles.modelFor });
    expect(run.status).toBe('done');
    expect(eventsOf(run, 'planned').at(-1).subgoals[0]).toMatchObject({ python: true, result: '1830' });
    const inPython = eventsOf(run, 'asked')
      .filter(({ role }) => role === 'agent')
      .map(({ sources }) => sources.flat().some(({ file }) => file.endsWith('python.md')));
    expect(inPython).toEqual([true, true, false, false, false]);
    const [asked] = roles.asked('evaluator');
    const [cell, call] = traceOf(asked, 'overview').steps[0].results;
    expect(cell).toMatchObject({ python: true, call: SUM, text: expect.stringContaining('1830') });
    expect(call.call).toMatch(/^click/);
    const read = traceOf(asked, 'review/evidence').screens.filter(({ by_python }) => by_python);
    const rows = read.flatMap(({ lines }) => lines.filter(({ text }) => /^Item \d+ \| \d+$/.test(text)));
    expect(rows).toHaveLength(2 * ROWS);
  });

  test('is not offered to a plan without the scripter', async () => {
    const planner = scriptedModel(() => '{"next": "fail"}');
    for (const scripter of [true, false])
      await rig.run('/', [], { strategy: 'planned', scripter, modelFor: { planner } });
    expect(planner.requests.map((request) => /python/i.test(JSON.stringify(request)))).toEqual([true, false]);
  });
});

describe('a new subgoal', () => {
  const twice = (path, script, options) => {
    const { modelFor } = cast({ planner: [plan('A', 'B'), KEEP, FINISH] });
    return rig.run(path, script, { strategy: 'planned', graph: false, verify: false, modelFor, ...options });
  };

  test('may make the calls of the one before, and is told of no steps left out', async () => {
    const calls = [action(press('Idle')), action('read()'), done()];
    const script = [...calls, calls[1], calls[0], done(), done()];
    const run = await twice('/', script, { prompts: tracedPrompts('request') });
    expect(codesOf(run)).toEqual([]);
    expect(eventsOf(run, 'asked').filter(({ role }) => role === 'agent')).toHaveLength(script.length);
    expect(run.prompts.map((prompt) => traceOf(prompt, 'request').folded)).toEqual(script.map(() => 0));
  });

  test('is warned once before it sends what the one before has sent', async () => {
    const send = action(press('Send'));
    const run = await twice('/post', [send, done(), send, send, done(), done()]);
    expect(codesOf(run)).toEqual(['errors/sent-earlier']);
    expect(shop.writes).toHaveLength(2);
  });
});

describe('the evaluator', () => {
  const prompts = tracedPrompts('roles/evaluator', 'review/evidence', 'errors/review/not-visited');
  async function judged(path, script, evaluator) {
    const roles = cast({ evaluator });
    const run = await rig.run(path, script, { verify: true, prompts, modelFor: roles.modelFor });
    const asked = roles.asked('evaluator');
    return { ...run, asked, looks: traceOf(asked.at(-1), 'roles/evaluator').looks };
  }
  const fill = 'type(control("textbox", "Note"), "new")';

  test('gets all of an old read, the requests, and what a form that posts to its own address changed', async () => {
    const script = [
      action('read()'),
      action('navigate("/start")'),
      action(fill),
      action(press('Save')),
      action('wait(0.01)'),
    ];
    const { asked } = await judged('/list', [...script, done('Item 30 of 465.50')], [verdict('confirmed')]);
    expect(asked[0]).toMatch(/Item 29 .*\| 29/);
    const { sent, seen, unseen, screens } = traceOf(asked[0], 'review/evidence');
    expect(sent).toEqual([
      { step: 4, method: 'POST', url: `${rig.site.origin}/note`, status: 200, fields: 'note=new' },
    ]);
    expect(unseen).toEqual(['465.50']);
    expect(seen[0].text).toContain('Item 30');
    expect(screens.at(-1).lines).toEqual(
      expect.arrayContaining([
        { text: 'Kept: old', gone: true, same: 0 },
        { text: 'Kept: new', gone: false, same: 0 },
      ]),
    );
  });

  test('sees an unsaved change in a signed-in copy, and the agent still has its page and its typing', async () => {
    const script = [action(fill), done(), done(), action(press('Save')), done()];
    const look = reading({ url: '/note' }, {});
    const run = await judged('/start', script, [look, verdict('rejected'), look, verdict('confirmed')]);
    const [copy, own] = traceOf(run.asked[1], 'roles/evaluator').looks;
    expect([copy.text, own.text]).toEqual([expect.stringContaining('Note: old'), expect.stringContaining('Note: new')]);
    expect(run.looks[0].text).toContain('Note: new');
    expect(run).toMatchObject({ status: 'done', evidence: { sent: [{ method: 'POST' }] } });
    expect(eventsOf(run, 'calling').filter(({ call }) => call.startsWith('read'))).toEqual([]);
  });

  test('can make nothing happen, and reads only a few pages', async () => {
    const visits = ['Add to basket', 'Bin', 'Inbox'].map((name) => action(link(name), 'back()'));
    const urls = ['/pick?id=3', '/items/3/delete', '/write', '/eager', '/list?page=2', '/note', '/note'];
    let before;
    const ask = () => {
      before = [...shop.writes];
      return reading(...urls.map((url) => ({ url })));
    };
    const run = await judged(
      '/start',
      [...visits, action('navigate("/list")'), done()],
      [ask, reading(), verdict('confirmed')],
    );
    expect(before).toHaveLength(3);
    expect(shop.writes).toEqual(before);
    expect(run.looks.map(({ text }) => tracesIn(text).length > 0)).toEqual([true, true, true, false, false, false]);
    expect(run.looks[3]).toMatchObject({ stopped: 1, text: expect.stringContaining('Two letters') });
    expect(run.looks[4].text).toContain('Item 60');
    expect(run.status).toBe('done');
  });

  test('has long sums worked out exactly, three at most', async () => {
    const adding = (...terms) => JSON.stringify({ reason: 'To be sure.', verdict: 'add', terms });
    const replies = [adding([0.1], [0.2]), adding([74, 4.5], [3, 19.99], [-10]), adding(), verdict('rejected')];
    const { asked } = await judged('/list', [done(), done()], [...replies, verdict('confirmed')]);
    const { sums, may_add } = traceOf(asked[3], 'roles/evaluator');
    expect([sums.map(({ total }) => total), may_add]).toEqual([['0.3', '382.97', '0'], false]);
  });

  test('gives way to a message that the user sends while it judges', async () => {
    const steering = () => {
      started.steer('Add one first.');
      return verdict('confirmed');
    };
    const { modelFor } = cast({ evaluator: [steering, verdict('confirmed')] });
    const model = scriptedModel([done('early'), done('late')]);
    const started = rig.errand.start('Look.', { url: rig.site.origin, verify: true, model, modelFor });
    expect((await started.result).answer).toBe('late');
  });
});
