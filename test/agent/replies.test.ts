import { describe, expect, test } from 'vitest';
import { agentRig, COUNTER, press } from '../support/agent.ts';
import { action } from '../support/mock-model.ts';
import { codesOf, says } from '../support/prompts.ts';

const rig = agentRig({ '/': COUNTER, '/other': '<title>Other</title><button>Add</button>', '/sent': '' });
const DONE = action('done("ok")');
const callsMade = ({ events }) => events.filter((event) => event.type === 'calling').map((event) => event.call);

describe('reading a reply', () => {
  test('prose and a code fence around it do no harm', async () => {
    const reply = `Sure! I use an <action> tag:\n\`\`\`xml\n<thought>go</thought>${action(press('Add'))}\n\`\`\`\nThat is all.`;
    const run = await rig.run('/', [reply, DONE]);
    expect(run.prompts[1]).toContain('Count 1');
    expect(run).toMatchObject({ status: 'done', answer: 'ok', steps: 2 });
  });

  test('reasoning that has only its closing tag is dropped, with the action that it rejected', async () => {
    const reply = `I could write ${action(press('Add'))}, but it's wrong.\n</think>\n\n${action('done("a </think> b")')}`;
    const run = await rig.run('/', [reply]);
    expect(run).toMatchObject({ status: 'done', answer: 'a </think> b' });
    expect(callsMade(run)).toHaveLength(1);
  });

  test('only a leading reasoning block is dropped', async () => {
    const answer = 'keep <think>this</think> and </action> too';
    const run = await rig.run('/', [`<think>maybe ${action(press('Add'))}</think>${action(`done("${answer}")`)}`]);
    expect(run.answer).toBe(answer);
    expect(callsMade(run)).toHaveLength(1);
  });

  test.each([
    ['just words', 'no-action', says('errors/no-action')],
    ['<action></action>', 'empty-action', says('errors/empty-action')],
    [action('clik(1)'), 'unknown-action', 'click?'],
    [action('click(1'), 'call-syntax', '")"'],
    [action('type(1)'), 'bad-arguments', 'type(id, text'],
    [action('scroll("sideways")'), 'bad-arguments', 'down, up'],
    [action(press('Ad')), 'missing-control', 'button "Add"'],
  ])('%j is an error that the model is told of', async (reply, code, detail) => {
    const run = await rig.run('/', [reply, DONE]);
    const error = run.events.find((event) => event.code);
    expect([codesOf(run), error.text]).toEqual([[`errors/${code}`], expect.stringContaining(detail)]);
    expect(run.prompts[1]).toContain(error.text);
    expect(run.status).toBe('done');
  });

  test('unusable replies end the run well before the step limit', async () => {
    const run = await rig.run('/', () => '<action></action>');
    expect(run).toMatchObject({ status: 'failed', cause: 'stuck', steps: 5 });
    expect(run.usage.outputTokens).toBeGreaterThan(0);
  });

  test('a reply cut by the token limit is never run, and the retry differs', async () => {
    const requests = [];
    const usage = { inputTokens: 1, cachedTokens: 0, outputTokens: 1, cost: 0 };
    const generate = async (request) =>
      requests.push(request) === 1
        ? { text: `<action>${press('Send')}\n`, finish: 'length', usage }
        : { text: DONE, finish: 'stop', usage };
    await rig.run('/', [], { model: { name: 'cut', contextWindow: 100_000, generate } });
    expect(rig.site.hits).toEqual(['/']);
    expect(JSON.stringify(requests[1].messages)).toContain(says('errors/reply-cut'));
  });
});

describe('several calls in a reply', () => {
  test('done waits until the model has seen what came before it', async () => {
    const run = await rig.run('/', [action(press('Add'), 'done("early")'), action('done("seen")')]);
    expect(run.answer).toBe('seen');
    expect(run.prompts[1]).toContain(
      `Count 0. ${says('effects/not-run', { calls: ['done'], reason: 'unseen', limit: 5 })}`,
    );
  });

  test('nothing runs after done', async () => {
    const run = await rig.run('/', [action('done("bye")', press('Send'))]);
    expect(callsMade(run)).toEqual(['done("bye")']);
    expect(rig.site.hits).toEqual(['/']);
  });

  test.each([
    ['error', 'click(999)', press('Add')],
    ['navigation', 'click(control("link", "Other"))', 'click(1)'],
  ])('a queued call is dropped (%s)', async (reason, first, second) => {
    const run = await rig.run('/', [action(first, second), DONE]);
    expect(callsMade(run)).not.toContain(second);
    expect(run.prompts[1]).toContain(says('effects/not-run', { calls: ['click'], reason, limit: 5 }));
  });

  test('the journal has a control both by id and by role and name', async () => {
    const run = await rig.run('/', [
      (request) => action(`click(${/\[(\d+)\] button "Add"/.exec(request.messages.at(-1).content)[1]})`),
      DONE,
    ]);
    expect(run.events.find((event) => event.type === 'calling').targets).toEqual([
      { id: expect.any(Number), role: 'button', name: 'Add' },
    ]);
  });
});
