import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { agentRig } from '../support/agent.ts';
import { errand, tempDir } from '../support/cli.ts';
import { mockModel } from '../support/mock-model.ts';
import { action, begun, cast, eventsOf, FINISH, graph, idOf, KEEP, plan, verdict } from './replies.ts';

const PASSWORD = 'qu4il & "Wren"/9';
const SCHEMA = {
  type: 'object',
  properties: { name: { type: 'string' }, price: { type: 'number' } },
  required: ['name', 'price'],
};

const members = (html) => (request, _response, url) =>
  request.headers.cookie === 'in=1' ? html(url) : '<title>Denied</title>Sign in first.';

/** Neither request is answered until both have come. */
const arrivals = [];
const meeting = (_request, _response, url) =>
  new Promise((resolve) => {
    arrivals.push(() => resolve(`rate of ${url.pathname.slice(1)}`));
    if (arrivals.length === 2) for (const answer of arrivals) answer();
  });

const rig = agentRig({
  '/': `<title>Sign in</title><form method=post action=/home><label>User <input name=user></label>
    <label>Password <input name=password type=password></label><button>Sign in</button></form>`,
  async '/home'(request, response) {
    const form = new URLSearchParams(await text(request));
    if (form.get('user') !== 'ines' || form.get('password') !== PASSWORD) return '<title>Denied</title>Wrong.';
    response.setHeader('set-cookie', 'in=1');
    return `<title>Home</title><p>Your password is ${PASSWORD.replace('&', '&amp;')}, or ${encodeURIComponent(PASSWORD)}
      <form action=/search><label>Article <input name=q></label></form>`;
  },
  '/search': members((url) => `<title>Results</title><a href="/item">Blue ${url.searchParams.get('q')}</a>`),
  '/item': members(() => '<title>Item</title><h1>Blue mug</h1><p>Price: $14.50'),
  '/euro': meeting,
  '/yen': meeting,
});

/** Tells roles by their reply's schema, and acts on what the screen shows, so that a step that did not work cannot be talked past. */
function shopper(prompt) {
  if (prompt.includes('"required":["reason","verdict"]'))
    return verdict(prompt.includes('Page: Item') ? 'confirmed' : 'rejected');
  if (prompt.includes('"required":["next"]')) {
    return prompt.includes('"enum":["keep"') ? KEEP : plan('Sign in', 'Look up the mug');
  }
  if (prompt.includes('"required":["id","after"]')) return graph({ 1: [], 2: [1] });
  const screen = prompt.slice(prompt.lastIndexOf('<screen>'));
  const id = (name) => idOf(screen, name);
  if (screen.includes('Page: Sign in')) {
    return action(
      `type(${id('User')}, "ines")`,
      `type_secret(${id('Password')}, "PASSWORD")`,
      `click(${id('Sign in')})`,
    );
  }
  if (prompt.includes('\nTask: Sign in\n')) return action('done("Signed in")');
  if (screen.includes('Page: Home')) return action(`type(${id('Article')}, "mug\\n")`);
  if (screen.includes('Page: Results')) return action(`click(${id('Blue mug')})`);
  const [, name, price] = /# (.*)\nPrice: (.*)/.exec(screen);
  return action(`done(${JSON.stringify({ name, price })})`);
}

test.each(['direct', 'planned', 'code'])(
  'sign in, search and extract under %s gives valid data, and the echoed secret goes nowhere',
  async (strategy) => {
    const model = await mockModel(shopper);
    const home = tempDir();
    const args = ['run', 'As ines, find the price of the mug.', '--url', rig.site.origin, '--strategy', strategy];
    const { code, stdout, stderr } = await errand([...args, '--schema', 'item.json', '--json', ...model.args], {
      cwd: tempDir({ 'item.json': JSON.stringify(SCHEMA) }),
      env: { ERRAND_HOME: home, ERRAND_SECRET_PASSWORD: PASSWORD },
    }).finally(model.close);
    expect(code, stderr).toBe(0);
    expect(JSON.parse(stdout).data).toEqual({ name: 'Blue mug', price: 14.5 });
    expect(model.prompts.join()).toContain('Your password is');
    expect(stderr.includes('Subgoal 2 done')).toBe(strategy === 'planned');
    const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const stored = files.map((file) => readFileSync(join(file.parentPath, file.name), 'utf8')).join();
    expect(stored).toContain('Your password is');
    expect([stdout, stderr, stored, JSON.stringify(model.requests)].join()).not.toMatch(/qu4il|Wren/);
  },
  180_000,
);

test('independent off-screen subgoals run at once, and the screen gets their results', async () => {
  const script = (goal) => ({ goal, off_screen: true });
  const roles = cast({
    planner: [plan(script('Get euro'), script('Get yen'), 'Enter both'), KEEP, FINISH],
    graph: [graph({ 1: [], 2: [], 3: [1, 2] })],
    scripter({ messages }) {
      const prompt = messages.map(({ content }) => content).join('\n');
      const address = `${rig.site.origin}/${/Your goal: Get (\w+)/.exec(prompt)[1]}`;
      return JSON.stringify({ code: prompt.includes('Cell 1:') ? 'done(rate)' : `rate = http("${address}").text` });
    },
  });
  const options = { strategy: 'planned', verify: false, allowHost: '127.0.0.1', modelFor: roles.modelFor };
  const run = await rig.run('/', () => action('done("ok")'), options);
  expect(begun(run)).toEqual(['Get euro', 'Get yen', 'Enter both']);
  expect(eventsOf(run, 'planned').find(({ change }) => change === 'began').ids).toEqual([1, 2]);
  expect(run.prompts[0]).toContain('- Get euro -> done: rate of euro\n- Get yen -> done: rate of yen');
}, 180_000);

test('without the scripter, the planner is offered no off-screen work', async () => {
  const roles = cast({ planner: ['{"next": "fail"}', '{"next": "fail"}'] });
  for (const scripter of [true, false])
    await rig.run('/', [], { strategy: 'planned', scripter, modelFor: roles.modelFor });
  const offered = roles.modelFor.planner.requests.map((request) => JSON.stringify(request).includes('off_screen'));
  expect(offered).toEqual([true, false]);
});
