import { afterAll, beforeAll, expect, test } from 'vitest';
import { errand } from '../support/cli.ts';
import { action, mockModel } from '../support/mock-model.ts';
import { serveSite } from '../support/site.ts';
import { serve } from './rig.ts';

let site, model, server;
let replies = [];

beforeAll(async () => {
  site = await serveSite({
    '/': '<title>Shop</title><form action="/paid"><button>Pay</button></form>',
    '/paid': 'Paid',
  });
  model = await mockModel(() => replies.shift());
  server = await serve([...model.args, '--url', site.origin, '--memory', 'none']);
});
afterAll(() => Promise.all([server.stop(), site.close(), model.close()]));

const PAY = action('click(control("button", "Pay"))');

/** A reply that is held back until `release` is called. */
function held() {
  let release;
  const reply = new Promise((resolve) => {
    release = resolve;
  });
  return { reply, release };
}

async function eventsOf(run, lastId) {
  const response = await server.request('GET', `/runs/${run}/events`, undefined, { 'last-event-id': lastId ?? '' });
  expect(response.headers.get('content-type')).toBe('text/event-stream');
  return (await response.text())
    .trim()
    .split('\n\n')
    .map((block) => ({ id: /^id: (.*)/m.exec(block)?.[1], ...JSON.parse(/^data: (.*)/m.exec(block)[1]) }));
}

test('streams a run as it happens, and resumes after any event', async () => {
  replies = [PAY, action('done("Paid é")')];
  const run = await server.start({ task: 'Pay the bill é' });
  const live = await eventsOf(run);
  const journal = live.filter(({ id }) => id);
  expect(journal.map(({ type }) => type).slice(0, 4)).toEqual(['started', 'observed', 'asked', 'replied']);
  expect(journal.at(-1).result).toMatchObject({ status: 'done', answer: 'Paid é', steps: 2 });
  expect(live.at(-1)).toMatchObject({ phase: 'ended' });
  expect((await eventsOf(run, journal[4].id)).slice(0, -1)).toEqual(journal.slice(5));
  expect(await server.get('/runs?search=BILL+paid')).toMatchObject([{ run, status: 'done' }]);
  expect(await server.get('/runs?search=bill&status=failed')).toEqual([]);
});

test('puts questions and confirmations to the caller', async () => {
  replies = [action('ask_user("Which card?")'), PAY, action('done("Left it")')];
  const hits = site.hits.length;
  const run = await server.start({ task: 'Pay', confirmSubmit: true });
  const answer = async (body) => (await server.call('POST', `/runs/${run}/answer`, body)).status;
  expect((await server.reach(run, 'waiting')).state.question).toEqual({ id: 1, kind: 'ask', text: 'Which card?' });
  expect(await answer({ question: 1, answer: 'The blue one' })).toBe(200);
  expect((await server.reach(run, 'waiting')).state.question).toMatchObject({ id: 2, kind: 'confirm' });
  // A late answer to the first question is not consent to the second, and neither is a word.
  expect(await answer({ question: 1, answer: true })).toBe(409);
  expect(await answer({ question: 2, answer: 'no' })).toBe(400);
  expect(await answer({ question: 2, answer: false })).toBe(200);
  await server.reach(run, 'ended');
  expect(model.prompts.at(-1)).toContain('The blue one');
  expect(site.hits.slice(hits)).toEqual(['/']);
});

test('a pause holds back the call that the model was writing, and a message sent meanwhile overtakes it', async () => {
  const { reply, release } = held();
  replies = [reply, action('done("ok")')];
  const hits = site.hits.length;
  const run = await server.start({ task: 'Pay' });
  await server.reach(run, 'running');
  expect((await server.call('POST', `/runs/${run}/pause`)).body.phase).toBe('pausing');
  release(PAY);
  await server.reach(run, 'paused');
  await server.call('POST', `/runs/${run}/steer`, { text: 'Keep the receipt' });
  expect(site.hits.slice(hits)).toEqual(['/']);
  await server.call('POST', `/runs/${run}/continue`);
  expect(await server.reach(run, 'ended')).toMatchObject({ status: 'done' });
  expect(site.hits.slice(hits)).toEqual(['/']);
  expect(model.prompts.at(-1)).toContain('Keep the receipt');
});

test('stops a run that waits, refuses to steer it then, and resumes it', async () => {
  replies = [action('ask_user("Well?")')];
  const run = await server.start({ task: 'Ask' });
  await server.reach(run, 'waiting');
  expect((await server.call('POST', `/runs/${run}/stop`)).body.phase).toBe('ended');
  expect(await server.get(`/runs/${run}`)).toMatchObject({ status: 'stopped', cause: 'interrupted' });
  const late = await server.call('POST', `/runs/${run}/steer`, { text: 'More' });
  expect(late).toEqual({ status: 409, body: { error: 'This run has ended.' } });

  expect(await server.get('/runs?limit=1')).toMatchObject([{ run, status: 'stopped' }]);
  replies = [action('done("Went on")')];
  expect((await server.call('POST', `/runs/${run}/resume`, { message: 'All is well' })).body.phase).toBe('starting');
  expect(await server.reach(run, 'ended')).toMatchObject({ status: 'done', answer: 'Went on' });
  expect(model.prompts.at(-1)).toContain('All is well');
  expect(await server.get('/runs?limit=1')).toMatchObject([{ run, status: 'done' }]);
});

test('says why a run could not start', async () => {
  const { state } = await server.finish({ task: 'Pay', as: 'nobody' });
  expect(state.error).toContain('nobody');
});

test("follows another process's run, but does not control it", async () => {
  const { reply, release } = held();
  replies = [reply];
  const ended = errand(['run', 'From the terminal', ...model.args, '--memory', 'none'], {
    env: { ERRAND_HOME: server.home },
  });
  await expect.poll(() => server.get('/runs?search=terminal'), { timeout: 30_000 }).toHaveLength(1);
  const [{ run }] = await server.get('/runs?search=terminal');
  const events = eventsOf(run);
  expect((await server.call('POST', `/runs/${run}/stop`)).body.error).toContain('Another process');
  release(action('done("Seen")'));
  expect((await events).at(-2).result.answer).toBe('Seen');
  await ended;
});
