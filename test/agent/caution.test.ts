import { join } from 'node:path';
import { scriptedModel } from 'errand-agent';
import { expect, test } from 'vitest';
import { agentRig, press } from '../support/agent.ts';
import { tempDir } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';

const post = (path, fields, button) => `<form method=post action=${path}>${fields}<button>${button}</button></form>`;
const rig = agentRig({
  '/': `<h1>Ticket Lift</h1><p>Owner: Nils Berg</p><a href=/other>Archive</a>
    ${post('/sent/delete', '', 'Delete ticket')}${post('/sent/note', '<input name=note aria-label=Note>', 'Save')}`,
  '/broken': `<h1>Ticket Lift</h1>${post('/500', '<input name=note aria-label=Note>', 'Save')}`,
  '/local': '<button onclick="this.outerHTML = `Lamp on`">Lamp</button><button>Fan</button>',
  '/500': (_, response) => void response.writeHead(500).end('Oops'),
  '*': '<title>Next</title>Thank you',
});

/** A small model's steps. Past its last call it goes on saying that one. */
async function small(path, task, calls, options) {
  const model = { ...scriptedModel((_, at) => action(calls[at] ?? calls.at(-1))), constrained: true };
  const result = await rig.run(path, [], { task, model, profile: ['small'], ...options });
  return { ...result, sent: rig.site.hits.filter((hit) => hit.startsWith('/sent')) };
}

const NOTE = ['type("Note", "Fixed")', 'click("Save")', 'done("ok")'];

test.each([
  ['a change that was sent', '/', 'Save the note "Fixed" on Lift.', NOTE],
  ['a change that the screen shows', '/local', 'Switch on the Lamp.', ['click("Lamp")', 'done("ok")']],
  ['an answer that is quoted', '/', 'Who is the owner?', ['done("Nils Berg")']],
])('%s is done', async (_, path, task, calls) => {
  expect((await small(path, task, calls)).status).toBe('done');
});

test.each([
  [
    'following a link',
    '/',
    'Take down the page on parking.',
    ['click("Archive")', 'done("Taken down")'],
    'nothing that deletes',
  ],
  ['a form that was not sent', '/', 'Save the note "Fixed".', ['type("Note", "Fixed")', 'done("ok")'], 'not sent'],
  ['a send that failed', '/broken', 'Save the note "Fixed".', NOTE, 'answered with 500'],
  ['a press with no effect', '/local', 'Switch on the Fan.', ['click("Fan")', 'done("ok")'], 'changed nothing'],
  [
    'half of the task',
    '/local',
    'Press Lamp, then lock the door.',
    ['click("Lamp")', 'done("ok")'],
    'nothing was done about "lock the door"',
  ],
  ['an answer that no screen showed', '/', 'Who is the owner?', ['done("Ines")'], 'no screen on that subject'],
  ['a name for an address', '/', 'What is the email of the owner?', ['done("Nils Berg")'], 'not the kind of value'],
  [
    'an answer about another record',
    '/',
    'Who is the owner of Boiler?',
    ['done("Nils Berg")'],
    'no screen showed "Boiler"',
  ],
])('%s is not done', async (_, path, task, calls, reason) => {
  expect(await small(path, task, calls)).toMatchObject({ status: 'failed', answer: expect.stringContaining(reason) });
});

test.each([
  ['deletes something else', 'Remove the label "urgent" from the ticket.', ['click("Delete ticket")']],
  ['is on another record', 'Save the note "Fixed" on Boiler.', NOTE],
  ['a question does not need', 'Who is the owner?', ['click("Save")']],
])('a send that %s does not leave', async (_, task, calls) => {
  expect(await small('/', task, calls)).toMatchObject({
    status: 'failed',
    answer: expect.stringContaining('Stopped before'),
    sent: [],
  });
});

test('a user who is there is asked instead', async () => {
  const questions = [];
  const user = { confirm: async (question) => questions.push(question) > 0 };
  const { sent } = await small('/', 'Tidy up.', ['click("Delete ticket")', 'fail("no")'], { user });
  expect(questions).toEqual([expect.stringContaining('Delete ticket')]);
  expect(sent).toEqual(['/sent/delete']);
});

test("a script's sends are its author's, whatever model is set", async () => {
  const path = join(tempDir({ 's.py': `# url: ${rig.site.origin}\n${press('Delete ticket')}` }), 's.py');
  expect(await rig.errand.replay(path, { profile: ['small'] }).result).toMatchObject({ status: 'done' });
  expect(rig.site.hits).toContain('/sent/delete');
});
