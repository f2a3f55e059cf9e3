import { createErrand, defineAction, scriptedModel } from 'errand-agent';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { agentRig, COUNTER, press } from '../support/agent.ts';
import { errand, tempDir } from '../support/cli.ts';
import { says } from '../support/prompts.ts';
import { action, begun, cast, eventsOf, FINISH, graph, KEEP, plan, reflection, verdict } from './replies.ts';

const rig = agentRig({ '/': COUNTER, '/sent': 'ok' });
const done = (answer = 'ok') => action(`done(${JSON.stringify(answer)})`);
const planned = (script, { modelFor }, options) =>
  rig.run('/', script, { strategy: 'planned', verify: false, modelFor, ...options });
const times = (count, reply) => Array(count).fill(reply);

describe('the planner and the executor', () => {
  test('subgoals are done one by one, each knowing the task, the done ones and the future ones', async () => {
    const roles = cast({
      planner: [plan('Add one', 'Send it', 'Wave'), KEEP, plan('Add another'), FINISH],
      executor: [
        action(press('Add')),
        done('at 1'),
        action(press('Send')),
        done('sent'),
        action(press('Add')),
        done('at 2'),
        done('Two'),
      ],
      evaluator: [verdict('confirmed')],
    });
    const run = await planned([], roles, { task: 'Count and send.', graph: false, verify: undefined });
    expect(run).toMatchObject({ status: 'done', answer: 'Two', steps: 7 });
    expect(begun(run)).toEqual(['Add one', 'Send it', 'Add another']);
    expect(rig.site.hits).toContain('/sent');
    const second = roles.asked('executor')[2];
    for (const part of ['Task: Send it', 'Count and send.', 'Add one -> done: at 1', '- Wave'])
      expect(second).toContain(part);
    expect(second).not.toContain('"Add"))');
    expect(roles.asked('planner')[1]).toMatch(
      /Add one -> done: at 1[\s\S]*Count 1[\s\S]*Still to do:\n- Send it\n- Wave/,
    );
    expect(roles.asked('evaluator')).toEqual([expect.stringContaining('Count 2')]);
    expect(
      eventsOf(run, 'planned')
        .at(-1)
        .subgoals.map(({ id, status }) => `${id} ${status}`),
    ).toEqual(['1 done', '2 done', '4 done']);
  });

  test('the planner sees cards, the date, secret names, custom actions, the schema and notes', async () => {
    const prompts = tempDir({ 'cards/here.md': '---\nmatch: ["127.0.0.1"]\n---\nMind the gap.' });
    const own = createErrand({ home: tempDir(), env: { ...process.env, ERRAND_SECRET_PIN: 'k7-unseen-4q' }, prompts });
    const roles = cast({
      planner: [plan('Look'), '{"next": "fail", "reason": "There is no basket."}'],
      executor: [action('remember("blue")'), done()],
    });
    const ring = defineAction({ name: 'ring', description: 'ring the bell', args: z.object({}), run() {} });
    const result = await own
      .run('Buy it.', {
        url: rig.site.origin,
        strategy: 'planned',
        model: roles.modelFor.executor,
        modelFor: roles.modelFor,
        actions: [ring],
        schema: z.object({ total: z.number() }),
        clock: new Date(2031, 4, 6),
      })
      .finally(() => own.close());
    expect(result).toMatchObject({ status: 'failed', answer: 'There is no basket.' });
    const asked = roles.asked('planner')[1];
    for (const part of ['Mind the gap.', '2031-05-06', 'PIN', 'ring(): ring the bell', '"total"', '- blue'])
      expect(asked).toContain(part);
    expect(asked).not.toContain('k7-unseen-4q');
  });

  test('a malformed plan is asked for again, within a bound', async () => {
    const mended = cast({ planner: ['Sure!', '{"next": "dance"}', plan('Look'), ...times(3, 'no')] });
    expect(await planned([done(), done('seen')], mended)).toMatchObject({ status: 'done', answer: 'seen' });
    expect(mended.asked('planner')[2]).toContain('missing or wrong: next');
    const hopeless = await planned([], cast({ planner: times(3, 'no') }));
    expect(hopeless).toMatchObject({
      status: 'failed',
      error: 'model',
      answer: expect.stringContaining('--model-for planner='),
    });
  });

  test('three failures in a row end the run', async () => {
    const run = await planned(times(3, action('fail("locked")')), cast({ planner: [plan('A'), plan('B'), plan('C')] }));
    expect(run).toMatchObject({ status: 'failed', cause: 'stuck', answer: expect.stringContaining('locked') });
  });

  test('the step limit holds across subgoals', async () => {
    const run = await planned(() => done(), cast({ planner: () => plan('Again') }), { maxSteps: 3 });
    expect(run).toMatchObject({ status: 'stopped', cause: 'max-steps', steps: 3 });
  });
});

describe('the graph', () => {
  test.each([
    ['sets the order', [graph({ 1: [3], 2: [], 3: [2] })], 'BCA'],
    ['with a cycle is passed over', [graph({ 1: [3], 2: [], 3: [1] })], 'ABC'],
    ['with an unknown id is passed over', [graph({ 1: [9], 2: [], 3: [] })], 'ABC'],
    ['that leaves a subgoal out is passed over', [graph({ 1: [2], 2: [] })], 'ABC'],
    ['that is not JSON is passed over', times(3, 'B first'), 'ABC'],
  ])('%s', async (_, replies, order) => {
    const run = await planned(
      () => done(),
      cast({ planner: [plan('A', 'B', 'C'), KEEP, KEEP, FINISH], graph: replies }),
    );
    expect(run.status).toBe('done');
    expect(begun(run).join('')).toBe(order);
  });

  test('a failure replans only what depends on it', async () => {
    const roles = cast({
      planner: [plan('Log in', 'Pay', 'Print', 'Weather'), plan('Pay as guest'), KEEP, FINISH],
      graph: [graph({ 1: [], 2: [1], 3: [2], 4: [] }), graph({ 5: [], 4: [] })],
    });
    const run = await planned([action('click(999)'), action('fail("No account")'), ...times(3, done())], roles);
    expect(begun(run)).toEqual(['Log in', 'Pay as guest', 'Weather']);
    expect(roles.asked('planner')[1]).toMatch(
      /click\(999\) -> Error:[\s\S]*just failed: No account[\s\S]*They stay[^\n]*\n- Weather\n[\s\S]*depended on it[^\n]*\n- Pay\n- Print\n/,
    );
    expect(eventsOf(run, 'planned')[1]).toMatchObject({
      change: 'linked',
      subgoals: [{ after: [] }, { after: [1] }, { after: [2] }, { after: [] }],
    });
  });
});

describe('the evaluator', () => {
  const verified = (script, evaluator) => {
    const roles = cast({ evaluator });
    return rig.run('/', script, { verify: true, modelFor: roles.modelFor }).then((run) => ({ ...run, ...roles }));
  };

  test('a false done is caught, and then put right', async () => {
    const judge = ({ messages }) =>
      /<screen>[\s\S]*Count 1/.test(messages.at(-1).content)
        ? verdict('confirmed')
        : verdict('rejected', 'The count is still 0.');
    const run = await verified([done('Added'), action(press('Add')), done('Added')], judge);
    expect(run).toMatchObject({ status: 'done', answer: 'Added', steps: 3 });
    expect(run.prompts[1]).toContain(says('errors/review/rejected', { reason: 'The count is still 0.' }));
    expect(run.asked('evaluator')[1]).toMatch(/"Add"\)\) -> New: Count 1/);
    expect(eventsOf(run, 'judged').map((event) => event.verdict)).toEqual(['rejected', 'confirmed']);
  });

  test.each([
    ['three rejections', times(3, verdict('rejected', 'Nothing was sent.')), 3, /Nothing was sent[\s\S]*claimed: Sent/],
    ['an unmet precondition', [verdict('impossible', 'There is no draft.')], 1, /^There is no draft\.$/],
    ['no usable verdict', times(3, 'Hm.'), 1, /Not confirmed[\s\S]*claimed: Sent/],
  ])('%s: the run is failed, not done', async (_, verdicts, steps, answer) => {
    expect(await verified(() => done('Sent'), verdicts)).toMatchObject({
      status: 'failed',
      steps,
      answer: expect.stringMatching(answer),
    });
  });

  test('a screen too big for its window is cut to fit', async () => {
    const evaluator = scriptedModel([verdict('confirmed')], { contextWindow: 480 });
    const run = await rig.run('/', [action(press('Add')), done()], {
      verify: true,
      modelFor: { evaluator },
      task: 'Add one. '.repeat(35),
    });
    expect(run.status).toBe('done');
    expect(evaluator.requests[0].messages.at(-1).content).toMatch(/Cut: \d+ more items/);
  });
});

describe('the reflector, and auto', () => {
  const fumbles = (from) => [0, 1, 2].map((more) => action(`click(${from + more})`));

  test.each(['looping', 'finished'])('%s reaches the agent', async (given) => {
    const told = says(`errors/review/${given}`, { advice: 'Use Add.' });
    const { modelFor } = cast({ reflector: [reflection(given, 'Use Add.')] });
    const heeding = ({ messages }) =>
      messages.at(-1).content.includes(told) || messages.at(-2).content.includes(told)
        ? done('heard')
        : action('fail("deaf")');
    expect(await rig.run('/', [...fumbles(900), heeding], { reflect: true, modelFor })).toMatchObject({
      answer: 'heard',
    });
  });

  test('progress and reading are no stall, and on course adds nothing', async () => {
    const roles = cast({ reflector: [reflection('on_course', 'Carry on.')] });
    const work = [
      ...times(4, action(press('Add'))),
      action('read()'),
      action('remember("a")'),
      action('remember("b")'),
    ];
    const run = await rig.run('/', [...work, ...fumbles(900), done()], { reflect: true, modelFor: roles.modelFor });
    expect(eventsOf(run, 'judged')).toMatchObject([{ role: 'reflector', step: 10 }]);
    expect(run.prompts.at(-1)).not.toContain('Carry on.');
  });

  test('a subgoal that keeps looping goes back to the planner', async () => {
    const roles = cast({
      planner: [plan('Try'), plan('Add'), FINISH],
      reflector: times(2, reflection('looping', 'That button is dead.')),
    });
    const idle = [press('Idle'), 'click(900)', 'press("F2")', 'click(901)', 'press("F4")', 'click(902)'].map((call) =>
      action(call),
    );
    const run = await planned([...idle, action(press('Add')), done(), done()], roles);
    expect(run.status).toBe('done');
    expect(roles.asked('reflector')[0]).toContain('only this subgoal: Try');
    expect(roles.asked('planner')[1]).toContain('Try -> failed: The agent kept looping. That button is dead.');
  });

  test('auto asks no other role while the work goes well', async () => {
    const run = await rig.run('/', [action(press('Add')), done()], { strategy: 'auto' });
    expect(run.status).toBe('done');
    expect(eventsOf(run, 'asked').map(({ role }) => role)).toEqual(['agent', 'agent']);
  });

  test('auto turns to a plan when stuck, and is checked from then on', async () => {
    const roles = cast({ planner: [plan('Press Add'), FINISH], evaluator: [verdict('confirmed')] });
    const script = [...times(4, action(press('Idle'))), action(press('Add')), done(), done('One')];
    const run = await rig.run('/', script, { strategy: 'auto', modelFor: roles.modelFor });
    expect(run).toMatchObject({ status: 'done', answer: 'One' });
    expect(roles.asked('planner')[0]).toMatch(/Refused:[\s\S]*just failed: The agent kept repeating click/);
    expect(roles.asked('evaluator')).toHaveLength(1);
  });
});

test('--model-for refuses a role that does not exist', async () => {
  const { code, stderr } = await errand(['run', 'Go.', '--model-for', 'planer=openai:gpt-5']);
  expect(code).toBe(2);
  expect(stderr).toContain('there is no such role. Did you mean "planner"?');
});
