import { beforeEach, describe, expect, test } from 'vitest';
import { agentRig, press } from '../support/agent.ts';
import { action } from '../support/mock-model.ts';
import { says } from '../support/prompts.ts';
import { sendingRoutes, WAYS } from '../support/sending-site.ts';

const taken: string[] = [];
const rig = agentRig({
  '/pay': `<form method=post action=/take/pay><input type=hidden name=csrf value=f00d>
    <label>Name <input name=name></label><label>PIN <input type=password name=p1></label>
    <label><input type=checkbox name=terms> Terms</label><button>Pay now</button></form>
    <button onclick="confirm('Delete it?') && fetch('/take/one', { method: 'DELETE' })">Delete</button>
    <button onclick="fetch('/take/get')">Remove</button>
    <button onclick="confirm('Sure?') && fetch('/take/get')">Tidy</button>
    <a href="/take/link?sectok=1">Undo</a><a href="/order">Order 1027</a>
    <button onclick="navigator.sendBeacon(location.origin.replace('127.0.0.1', 'localhost') + '/take/b')">Menu</button>`,
  '/portal': `<form action=/take/find><label>Search <input name=words></label></form>
    <form method=post action=/take/lookup><input type=hidden name=op value=find><button>Look up</button></form>
    <form method=post action=/take/session><label>User <input name=u></label>
    <label>Password <input type=password name=p></label><button>Log in</button>
    <button formaction=/take/close>Close account</button></form>`,
  '/app': `<input aria-label=Password type=password id=p>
    <button onclick="fetch('/take/token', { method: 'POST', body: JSON.stringify({ k: p.value }) })">Sign in</button>`,
  '/wiki': `<form method=post action=/wiki onsubmit="new FormData(this)"><button>Log in</button>
    <label>Password <input type=password name=p></label></form><a href="/wiki?page=office">Office</a>
    <form action=/wiki onsubmit="new FormData(this)"><label>Search <input name=q></label></form>`,
  '/twice': `<button onclick="fetch('/take/one', { method: 'PUT' }).then(() => fetch('/take/two', { method: 'PUT' }))">
    Both</button>`,
  '/live': `<form onsubmit="socket.send('note'); return false"><button>Add</button></form>
    <script>const socket = new WebSocket('ws://' + location.host + '/socket')</script>`,
  '/socket': () => undefined,
  ...sendingRoutes(taken),
});
beforeEach(() => void taken.splice(0));

const type = (name, text) => `type(control("textbox", "${name}"), ${JSON.stringify(text)})`;
const link = (name) => `click(control("link", "${name}"))`;
const steps = (calls) => [...calls.map((call) => action(call)), action('fail("enough")')];
const codesOf = ({ events }) => events.flatMap(({ type, code }) => (type === 'called' && code) || []);

async function careful(path, calls, answer, options = {}) {
  const questions = [];
  const confirm = async (question) => questions.push(question) > 0 && answer;
  return { ...(await rig.run(path, steps(calls), { profile: 'careful', user: { confirm }, ...options })), questions };
}

describe('careful', () => {
  test.each([
    ['a click', press('Pay now')],
    ['Tab and Enter', 'press("Tab Tab Tab Enter", control("textbox", "Name"))'],
    ['Enter on a checkbox', 'press("Enter", control("checkbox", "Terms"))'],
  ])('%s asks once, with the address and the fields', async (_, call) => {
    const filled = [type('Name', 'Ann'), type('PIN', 'tide-88')];
    const { questions } = await careful('/pay', [...filled, call], true, { confirmWords: 'pay' });
    const fields = 'csrf = (hidden), name = "Ann", p1 = (hidden)';
    expect(questions).toEqual([`May the agent send POST ${rig.site.origin}/take/pay with ${fields}?`]);
    expect(taken).toEqual(['POST /take/pay']);
  });

  test('a no stops every kind of send, and leaves the page in place', async () => {
    const names = Object.keys(WAYS).filter((name) => !/Query|Worker/.test(name));
    const calls = names.flatMap((name) => [press(name), 'wait(0)']);
    const run = await careful('/sender', calls, false);
    expect(run.questions).toHaveLength(names.length);
    expect(codesOf(run)).toEqual(names.map(() => 'errors/user-declined'));
    expect([taken, run.evidence.sent]).toEqual([[], []]);
    expect(run.prompts.at(-1)).toMatch(/<screen>\s*Page: Sender \| \S+\n/);
  });

  test('with nobody to ask, the run ends on the question, and its journal says that nothing left', async () => {
    const run = await rig.run('/sender', steps([press('Scripted')]), { profile: 'careful' });
    expect(run).toMatchObject({ status: 'needs_user', answer: expect.stringContaining('note = "a b&c"') });
    expect(run.events.find(({ type }) => type === 'called')).toMatchObject({ ok: false, sent: [] });
    expect(taken).toEqual([]);
  });

  test('a call that fails says what it had already sent', async () => {
    const user = { confirm: async (question) => question.includes('/take/one') };
    const { prompts } = await rig.run('/twice', steps([press('Both')]), { profile: 'careful', user });
    expect(taken).toEqual(['PUT /take/one']);
    expect(prompts[1]).toContain(says('errors/recovery/already-sent', { sends: [`PUT ${rig.site.origin}/take/one`] }));
  });

  test('a yes to a listed word holds for its dialog and its request', async () => {
    const { questions } = await careful('/pay', [press('Delete'), 'dialog(True)'], true);
    expect([questions.length, taken]).toEqual([1, ['DELETE /take/one']]);
  });

  test('words, tokens and sockets catch what is no form or POST, and analytics ask nothing', async () => {
    expect((await careful('/pay', [press('Remove'), link('Undo'), press('Menu')], false)).questions).toHaveLength(2);
    expect((await careful('/live', [press('Add')], false)).questions).toHaveLength(1);
    expect(taken).toEqual([]);
  });
});

describe('--read-only', () => {
  const readOnly = (path, calls, options = {}) => rig.run(path, steps(calls), { readOnly: true, ...options });
  const BLOCKED = 'errors/read-only-blocked';

  test('it stops a request that a timer starts late, and lets the page poll', async () => {
    const run = await readOnly('/sender', [press('Json'), press('Beacon'), press('Late'), 'wait(2)']);
    expect([taken, codesOf(run)]).toEqual([[], [BLOCKED, BLOCKED]]);
    expect(rig.site.hits.filter((hit) => hit === '/poll').length).toBeGreaterThan(3);
  });

  test('it stops what acts through GET, and not a link that only has such a word', async () => {
    const calls = [press('Remove'), link('Undo'), press('Tidy'), 'dialog(True)', 'dialog(False)', link('Order 1027')];
    const run = await readOnly('/pay', calls);
    expect([taken, codesOf(run)]).toEqual([[], [BLOCKED, BLOCKED, BLOCKED]]);
    expect(rig.site.hits).toContain('/order');
  });

  test('it lets a search and a sign-in through, and no other form with a password', async () => {
    const signIn = [type('User', 'jo'), type('Password', 'tide-88'), press('Close account'), press('Log in')];
    await readOnly('/portal', [press('Look up'), type('Search', 'mug\n'), 'back()', ...signIn]);
    expect(taken).toEqual(['GET /take/find?words=mug', 'POST /take/session']);
  });

  test("it lets a script's sign-in through, whatever that calls the password", async () => {
    await readOnly('/app', [type('Password', 'tide-pool-88'), press('Sign in')]);
    expect(taken).toEqual(['POST /take/token']);
  });

  test("a link that follows a form to the form's own address is no send", async () => {
    const calls = [
      type('Password', 'tide-88'),
      press('Log in'),
      link('Office'),
      type('Search', 'mug\n'),
      link('Office'),
    ];
    const run = await readOnly('/wiki', calls);
    expect([codesOf(run), run.evidence.sent.map(({ method }) => method)]).toEqual([[], ['POST', 'GET']]);
  });

  test.each([
    ['/take/lookup', 1],
    ['/take/*?op=find', 1],
    ['/take/look', 0],
    ['/take/lookup?op=drop', 0],
  ])('--allow-send with %s lets %i through', async (path, count) => {
    await readOnly('/portal', [press('Look up')], { allowSend: new URL(rig.site.origin).host + path });
    expect(taken).toHaveLength(count);
  });
});
