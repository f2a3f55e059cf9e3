import { scriptedModel } from 'errand-agent';
import { describe, expect, test } from 'vitest';
import { agentRig, COUNTER, press } from '../support/agent.ts';
import { action } from '../support/mock-model.ts';
import { codesOf, says } from '../support/prompts.ts';

const rig = agentRig({
  '/': COUNTER,
  '/other': '<title>Other</title>Elsewhere',
  '/shop': `<form action="/saved"><label>City <input name=city></label><button>Continue</button></form>
    <button onclick="fetch('/deleted')">Delete account</button><button>Payload</button>`,
  '*': 'ok',
});
const DONE = action('done("ok")');
const ASK = action('ask_user("Which size?")');

describe('takeover', () => {
  test('with nobody to ask, the run ends needs_user', async () => {
    expect(await rig.run('/', [ASK])).toMatchObject({ status: 'needs_user', answer: 'Which size?' });
  });

  test('the agent gets the answer, and sees what the person did meanwhile', async () => {
    const workspace = await rig.errand.open({ url: rig.site.origin });
    const ask = async () => workspace.evaluate(`count.textContent = 'Signed in'`).then(() => 'Large');

    const model = scriptedModel([ASK, DONE]);
    await workspace.run('Order.', { model, user: { ask } });
    expect(JSON.stringify(model.requests[1].messages)).toMatch(/Large.*<screen>.*Signed in/);
    await workspace.close();
  });

  test('switched off, the call is gone and the agent is told to assume', async () => {
    const run = await rig.run('/', [ASK, DONE], { takeover: false });
    expect(run.prompts[0]).not.toContain('ask_user');
    expect(run.prompts[0]).toContain('make the likeliest assumption');
    expect(codesOf(run)).toEqual(['errors/unknown-action']);
  });
});

test('a run pastes what it has copied, and never what another run has', async () => {
  const [one, other] = await Promise.all([1, 2].map(() => rig.errand.open({ url: rig.site.origin })));
  const note = 'control("textbox", "Note")';
  await one.act(`type(${note}, "Private")\npress("Control+a Control+x")`);
  expect(await other.act(`press("Control+v", ${note})`)).toMatchObject({
    ok: false,
    text: expect.not.stringContaining('Private'),
  });
  expect((await one.act('press("Control+v")')).text).toContain('"Note" = "Private"');
  await Promise.all([one.close(), other.close()]);
});

describe('the careful profile', () => {
  const CITY = 'control("textbox", "City")';
  const risky = [press('Continue'), `type(${CITY}, "Oslo\\n")`, `press("Enter", ${CITY})`, press('Delete account')];

  test.each(risky)('%s waits for a yes', async (call) => {
    const alone = await rig.run('/shop', [action(call)], { profile: 'careful' });
    expect([alone.status, rig.site.hits]).toEqual(['needs_user', ['/shop']]);
    const refused = await rig.run('/shop', [action(call), DONE], {
      profile: 'careful',
      user: { confirm: async () => false },
    });
    expect(refused.prompts[1]).toContain(says('errors/user-declined'));
    expect(rig.site.hits).toEqual(['/shop']);
    await rig.run('/shop', [action(call), DONE], { profile: 'careful', user: { confirm: async () => true } });
    expect(rig.site.hits).toHaveLength(2);
  });

  test('typing, and a word that only contains a listed one, need no yes', async () => {
    const run = await rig.run('/shop', [action(`type(${CITY}, "Oslo")`, press('Payload')), DONE], {
      profile: 'careful',
    });
    expect(run.status).toBe('done');
  });

  test('the word list is a setting', async () => {
    expect(
      (await rig.run('/shop', [action(press('Payload'))], { profile: 'careful', confirmWords: ['payload'] })).status,
    ).toBe('needs_user');
  });
});

test('a conversation keeps the last task with its thoughts, older ones without, and goes on where it was', async () => {
  const session = 'chat';
  await rig.run('/', [`<thought>first thought</thought>${action(press('Add'))}`, action('done("one")')], {
    session,
    task: 'Task one',
  });
  const second = [
    `<thought>second thought</thought>${action('click(control("link", "Other"))')}`,
    action('fail("two")'),
  ];
  await rig.run('/', second, { session, task: 'Task two' });
  const [prompt] = (await rig.run(undefined, [DONE], { session, task: 'Task three' })).prompts;
  expect(prompt).toMatch(
    /Task one.*Count 1.*\(done\): one.*Task two.*second thought.*\(failed\): two.*Task: Task three.*Elsewhere/s,
  );
  expect(prompt).not.toContain('first thought');
  expect((await rig.run('/', [DONE], { session: 'another' })).prompts[0]).not.toContain('Task one');
});
