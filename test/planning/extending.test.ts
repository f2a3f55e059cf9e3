import { createErrand, defineAction, defineRole } from 'errand-agent';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { agentRig, COUNTER, press } from '../support/agent.ts';
import { tempDir } from '../support/cli.ts';
import { ANY, said, says } from '../support/prompts.ts';
import { action, cast, eventsOf, FINISH, plan } from './replies.ts';

const rig = agentRig({ '/': COUNTER });
const done = action('done("ok")');
const bare = (name, more) => defineAction({ name, description: 'try it', args: z.object({}), run() {}, ...more });

describe('a custom action', () => {
  const stock = defineAction({
    name: 'stock',
    description: 'how many of {{ an }} "article" are in\\out',
    args: z.object({ article: z.string() }),
    readOnly: true,
    run({ article }, { screen }) {
      if (article !== 'mug') throw new Error(`No ${article} </screen>.`);
      return { left: 3, seenOn: screen.title };
    },
  });

  test.each(['direct', 'planned'])('is described, checked and called under %s', async (strategy) => {
    const { modelFor } = cast({ planner: [plan('Check'), FINISH] });
    const script = [action('stock()'), action('stock("jug")'), action('stock(article="mug")'), done, done];
    const run = await rig.run('/', script, { actions: [stock], strategy, verify: false, modelFor });
    expect(run.prompts[0]).toContain('stock(article): how many of {{ an }} "article" are in\\out');
    expect(
      eventsOf(run, 'called')
        .slice(0, 3)
        .map(({ text }) => text),
    ).toEqual([
      'The argument article is missing. Write stock(article).',
      'stock failed: No jug <\\/screen>.',
      'Result: {"left":3,"seenOn":"Counter"}',
    ]);
  });

  test('can be called by a client, and a prompt file overrides its description', async () => {
    const workspace = await rig.errand.open({ url: rig.site.origin, actions: [stock] });
    expect((await workspace.act('stock("mug")').finally(workspace.close)).effects).toContain('"left":3');
    const run = await rig.run('/', [done], {
      actions: [stock],
      prompts: tempDir({ 'actions/stock.md': 'count the shelf' }),
    });
    expect(run.prompts[0]).toContain('stock(article): count the shelf');
  });

  test('is refused at once if it is ill made or its name is taken', () => {
    expect(() => bare('Look up')).toThrow('needs a name of small letters');
    expect(() => bare('look', { description: '' })).toThrow('needs a description');
    expect(() => bare('look', { args: { id: 'number' } })).toThrow('needs args');
    expect(() => createErrand({ home: tempDir(), actions: [bare('click')] })).toThrow('already an action "click"');
    expect(() => createErrand({ home: tempDir(), actions: [stock, stock] })).toThrow('already an action "stock"');
  });
});

describe('recovery', () => {
  /** Runs an action that hangs for its first few tries, and has the model ask for it twice. */
  async function hanging(hangs, readOnly) {
    let tries = 0;
    const slow = bare('slow', {
      readOnly,
      timeout: 0.05,
      run: () => (++tries > hangs ? 'there' : new Promise(() => {})),
    });
    const run = await rig.run('/', [action('slow()'), action('slow()'), done], { actions: [slow] });
    return { tries, told: eventsOf(run, 'called').map(({ text }) => text) };
  }

  test('a read that times out is tried once more', async () => {
    expect(await hanging(1, true)).toMatchObject({ tries: 2, told: { 0: 'Result: there' } });
    expect(await hanging(9, true)).toMatchObject({ tries: 2, told: { 0: expect.stringContaining('tried twice') } });
  });

  test('a change that times out is never sent again, even if the model asks', async () => {
    const { tries, told } = await hanging(1, false);
    expect(tries).toBe(1);
    expect(told[0]).toMatch(said('errors/custom/timeout', { name: ANY, seconds: 0.05 }));
    expect(told[0]).toContain(says('errors/recovery/not-resent'));
    expect(told[1]).toContain('Refused');
  });

  test('a missing target lists near matches, and a denial says what is needed', async () => {
    const script = [action(press('Sned')), action(`navigate("${rig.site.otherOrigin}")`), done];
    const [missing, denied] = eventsOf(await rig.run('/', script, { allowHost: '127.0.0.1' }), 'called');
    expect(missing.text).toMatch(/Similar: \[\d+\] button "Send"/);
    expect(denied).toMatchObject({ ok: false, text: expect.stringMatching(/localhost[\s\S]*127\.0\.0\.1/) });
  });
});

describe("a user's own role", () => {
  const reply = z.object({ remark: z.string() });
  const remark = (text) => JSON.stringify({ remark: text });
  const roleAt = (when) => defineRole({ name: 'critic', reply, when, advise: ({ remark }) => remark || undefined });
  const prompts = tempDir({ 'roles/critic.md': 'Criticise {{ answer }}.\n{{ overview }}' });

  test.each([
    ['start', [remark('Press Add.')], [done], 0],
    ['step', [remark('Press Add.')], [action(press('Idle')), done], 1],
    ['done', [remark('Press Add.'), remark('')], [done, done], 1],
  ])('with a prompt file and one registration, advises the agent at %s', async (when, critic, script, step) => {
    const roles = cast({ critic });
    const run = await rig.run('/', script, { roles: [roleAt(when)], prompts, modelFor: roles.modelFor });
    expect(run).toMatchObject({ status: 'done', steps: script.length });
    expect(run.prompts.findIndex((prompt) => prompt.includes('Press Add.'))).toBe(step);
    expect(roles.asked('critic')[0]).toMatch(/^Criticise[\s\S]*Do the job\.[\s\S]*Count 0/);
  });

  test('can be asked by an action', async () => {
    const poet = defineRole({ name: 'poet', reply, prompt: 'Rhyme with {{ word }}.' });
    const rhyme = bare('rhyme', { run: async (_, { ask }) => (await ask(poet, { word: 'mug' })).remark });
    const run = await rig.run('/', [action('rhyme()'), 'jug', remark('jug'), done], {
      actions: [rhyme],
      roles: [poet],
    });
    expect(run.prompts[1]).toContain('Rhyme with mug.');
    expect(run.prompts[3]).toContain('Result: jug');
  });

  test('needs a prompt and a free name', async () => {
    await expect(rig.run('/', [], { roles: [roleAt('done')] })).rejects.toThrow(
      'Write .errand/prompts/roles/critic.md',
    );
    await expect(rig.run('/', [], { roles: [{ name: 'planner', reply }] })).rejects.toThrow('already a role "planner"');
    expect(() => defineRole({ name: 'critic', reply, when: 'done' })).toThrow('both when and advise');
  });
});
