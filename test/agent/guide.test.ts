import { scriptedModel } from 'errand-agent';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shortLabelsOf } from '../../src/core/control-labels.ts';
import { findControls } from '../../src/core/find-control.ts';
import { TaskReading } from '../../src/extensions/small-models/guide/task-reading.ts';
import { withoutLabels } from '../../src/extensions/small-models/guide/without-labels.ts';
import { parseWordLists } from '../../src/extensions/small-models/guide/word-lists.ts';
import { knownActions } from '../../src/runtime/known-actions.ts';
import { agentRig } from '../support/agent.ts';
import { action } from '../support/mock-model.ts';
import { ANY, said } from '../support/prompts.ts';

const row = (name) => `<li>${name} <button onclick="this.parentNode.remove()">Remove</button></li>`;
const rig = agentRig({
  '/form': `<form onsubmit="event.preventDefault(); this.outerHTML = 'Booked'"><label>Guest <input></label>
    <label>Note <input></label> <label><input type=checkbox>Terrace</label> <button>Book</button></form>
    <p>Then press the button "Pay"</p>`,
  '/rows': `<ul>${['Anise', 'Basil', 'Cumin'].map(row).join('')}</ul>`,
  '/jobs': ['Ash', 'Elm', 'Oak'].map((name) => `<p><button onclick="this.remove()">Stop ${name}</button>`).join(''),
  '/tabs': `<button role=tab aria-selected=true>Soups</button>
    <button role=tab onclick="dish.textContent = 'Iced tea'">Drinks</button><a id=dish href="#chosen">Borscht</a>`,
  '/bell': `<button onclick="rung.textContent++">Ring</button> <button>Mute</button><p id=rung>0</p>`,
  '/news': '<form action=/hits><label>Address <input name=q></label> <button>Join</button></form>',
  '/hits': '<a href="/facts">Teapot</a>',
  '/facts': '<table><tr><td>Weight<td>3 kg<tr><td>Carrier<td>Nordpost<tr><td>Colour<td>Red</table>',
});

/** Each step's last message, its lead, and the calls that its grammar allowed. */
async function guided(path, task, calls) {
  const model = { ...scriptedModel([...calls, 'done("ok")'].map((call) => action(call))), constrained: true };
  const { events } = await rig.run(path, [], { task, model, profile: ['small'] });
  const steps = model.requests.map(({ messages, constraint }) => ({
    text: messages.at(-1).content,
    next: /^Next: (.*)/m.exec(messages.at(-1).content)?.[1],
    allowed: constraint.forms.map((form) => form.filter((part) => typeof part === 'string').join('')).join('\n'),
  }));
  return { steps, made: events.filter(({ type }) => type === 'called').map(({ call }) => call) };
}

test('a form is filled before it is sent, on a screen whose text holds still', async () => {
  const calls = ['type("Guest", "Ines")', 'click("Terrace")', 'click("Book")'];
  const { steps, made } = await guided('/form', 'Book the Terrace for the guest Ines.', calls);
  expect(steps.map(({ next }) => next)).toEqual(['type "Guest"', 'click "Terrace"', 'click "Book"', 'done']);
  expect(steps.map(({ allowed }) => allowed.includes('click("Book")'))).toEqual([false, true, true, false]);
  expect(steps.map(({ allowed }) => allowed.includes('done('))).toEqual([false, false, false, true]);
  expect(steps[2].allowed).not.toMatch(/type\("Guest"|click\("Terrace"/);
  expect(steps[2].text.split('Task:')[0]).toBe(steps[0].text.split('Task:')[0]);
  expect(steps[0].text).toContain('Then press the button \\"Pay"');
  expect(made[0]).toBe('type(control("textbox", "Guest"), "Ines")');
});

test('what the task forbids is never a lead, and need not be done', async () => {
  const { steps } = await guided('/form', 'Enter Ines as the guest, but do not Book yet.', ['type("Guest", "Ines")']);
  expect(steps.map(({ next }) => next)).toEqual(['type "Guest"', 'done']);
  expect(steps[1].allowed).toContain('done(');
});

test('twins go by their rows, and a word that is spent leads to no other row', async () => {
  const rows = await guided('/rows', 'Remove Basil.', ['click("Remove (Basil)")']);
  expect(rows.steps.map(({ next }) => next)).toEqual(['click "Remove (Basil)"', 'done']);
  expect(rows.made[0]).toBe('click(control("button", "Remove", "Basil"))');
  expect((await guided('/rows', 'Remove the fennel.', [])).steps[0].next).toBeUndefined();
  const jobs = await guided('/jobs', 'Stop the Elm job.', ['click("Stop Elm")']);
  expect(jobs.steps.map(({ next }) => next)).toEqual(['click "Stop Elm"', 'done']);
});

test.each([
  ['Click Ring.', false],
  ['Click Ring twice.', true],
  ['Click Ring until it shows 4.', true],
  ['Click Ring, wait, and click Ring.', true],
])('more clicks follow the one that is named only if the task may mean that: %s', async (task, isAllowed) => {
  const { steps } = await guided('/bell', task, ['click("Ring")']);
  expect(steps[1].allowed.includes('click("Ring")')).toBe(isAllowed);
  expect(steps[1].allowed.includes('click("Mute")')).toBe(isAllowed);
});

test('what is not in view is looked for behind tabs', async () => {
  const { steps } = await guided('/tabs', 'Open "Iced tea".', ['click("Drinks")', 'click("Iced tea")']);
  expect(steps.map(({ next }) => next)).toEqual(['click "Drinks"', 'click "Iced tea"', 'done']);
});

test('a value is typed though its field is not named, and what it finds is opened', async () => {
  expect((await guided('/news', 'Join as ines@mail.test', [])).steps[0].next).toBe('type "Address"');
  const { steps } = await guided('/news', 'Join the Teapot club.', ['type("Address", "Teapot")', 'click("Join")']);
  expect(steps[2].next).toBe('click "Teapot"');
});

test('a question may be answered at once, from the line that it is about', async () => {
  const { steps } = await guided('/facts', 'Who is the carrier?', []);
  expect(steps[0].text).toMatch(/\nSee: Carrier \| Nordpost$/);
  expect(steps[0].allowed).toContain('done(');
});

test('a name that is not on the screen is an error with the nearest', async () => {
  const { steps } = await guided('/form', 'Book.', ['click("Boook")']);
  expect(steps[1].text).toMatch(
    said('errors/missing-control', { searched: 'page', reference: ANY, matches: [`${ANY}"Book"${ANY}`] }),
  );
});

test('every control has a label of its own, which leads back to it', async () => {
  const actions = await knownActions(['browser']);
  const name = fc.constantFrom('', 'Go', 'go', 'Go 1', 'Go 2', 'button', 'button 1', 'Ann', 'Go (Ann)', 'x'.repeat(50));
  const node = fc.record({ name, role: fc.constantFrom('text', 'button', 'link') });
  const property = fc.property(fc.array(node, { maxLength: 12 }), (drawn) => {
    const screen = { nodes: drawn.map((one, at) => (one.role === 'text' ? one : { ...one, id: at + 1 })) };
    for (const [control, { text }] of shortLabelsOf(screen)) {
      const [reference] = withoutLabels({ name: 'click', args: [text], keywords: {} }, actions, screen).args;
      expect(findControls(screen, reference)).toEqual([control]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('any task can be read, and its values are where they are said to be', () => {
  const lists = parseWordLists('negating: not\nfiller: the');
  const piece = fc.constantFrom(
    '"',
    "'",
    '“',
    '”',
    ' ',
    '. ',
    'not ',
    'the ',
    'Ann',
    'go',
    '2nd',
    '4/5',
    '😀',
    '\n',
    '_',
  );
  const property = fc.property(fc.string({ unit: piece, maxLength: 20 }), (task) => {
    for (const { text, at } of new TaskReading(task, lists).values) {
      expect([at, at + 1]).toContain(task.indexOf(text, at));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
