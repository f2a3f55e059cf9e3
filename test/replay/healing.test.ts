import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { failed, LOCK, staffRig, withStatus } from './staff.ts';

const { state, record, save, replay } = staffRig();
const click = (name, near) => `click(control("button", "${name}"${near ? `, "${near}"` : ''}))`;
let made;
const lockScript = () => (made ??= record('/staff', LOCK, { task: 'Konto von Maya Lind sperren.' }));
const heal = (path, person, replies) => replay(path, { heal: true, values: { person }, replies });

test('a control that is clearly the renamed one needs no model, and only its line changes', async () => {
  const { path, source } = await lockScript();
  state.button = 'Konto sperren';
  expect(await replay(path)).toMatchObject(failed('The page has button "Konto sperren"', { posts: [] }));
  const healed = await heal(path, 'Tom Berg', []);
  expect(healed).toMatchObject({ status: 'done', posts: ['Tom Berg'], prompts: [] });
  expect([healed.source, readFileSync(path, 'utf8')]).toEqual([source.replace('"Sperren"', '"Konto sperren"'), source]);
});

test.each(['Entsperren', 'Nicht sperren', 'Alle sperren'])('%s is not clearly the renamed one', async (button) => {
  const { path } = await lockScript();
  state.button = button;
  expect(await heal(path, 'Tom Berg', ['fail("No")'])).toMatchObject(
    failed('could not repair that: No', { posts: [] }),
  );
});

test('the agent makes one call, the script checks it and goes on, and the next row needs no model', async () => {
  const { path, source } = await lockScript();
  state.button = 'Blockieren';
  const healed = await heal(path, 'Tom Berg', [`${click('Blockieren')}\n${click('Blockieren')}`]);
  expect(healed).toMatchObject({ status: 'done', posts: ['Tom Berg'], prompts: [expect.any(String)] });
  expect(healed.source).toBe(source.replace('"Sperren"', '"Blockieren"'));
  expect(await heal(healed.mended, 'Ann Leeson', [])).toMatchObject({ posts: ['Ann Leeson'], prompts: [] });
  state.answer = withStatus(500);
  const broken = await heal(path, 'Tom Berg', [click('Blockieren')]);
  expect([broken, broken.mended]).toMatchObject([failed('HTTP 500', { posts: ['Tom Berg'] }), undefined]);
});

test('a send goes to no other record, and a missing record or a failed send is not healed', async () => {
  const { path } = await lockScript();
  expect(await heal(path, 'Ann Lee', [click('Sperren')])).toMatchObject({ status: 'failed', posts: [], prompts: [] });
  state.answer = withStatus(500);
  expect(await heal(path, 'Tom Berg', [])).toMatchObject({ status: 'failed', posts: ['Tom Berg'], prompts: [] });

  const row = (name, label) =>
    `<tr><td>${name}<td>Oslo<td><button onclick="fetch('/x', { method: 'POST', body: '${name}' })">${label}</button>`;
  state.html = `<table>${row('Tom Berg', 'Undo')}${row('Maya Lind', 'Block')}${row('Eva Holm', 'Block')}</table>`;
  const script = save(`person = "Tom Berg"\nclick(control("button", "Lock", near=person))`);
  const result = await heal(script, 'Tom Berg', [click('Block', 'Maya Lind'), 'done("Locked")']);
  expect(result).toMatchObject({ status: 'failed', posts: [] });
  expect(result.prompts[1]).toContain('another record');
});

test('a new dialog, a field and a label are each repaired in their turn', async () => {
  const page = (
    dialog,
  ) => `<p>Ticket: T-7</p><form method=post action=/save><input name=a aria-label=Customer><button>Send</button></form>
    ${dialog ? '<dialog id=d>News <button onclick="d.close()">Later</button></dialog><script>d.showModal()</script>' : ''}`;
  state.html = page(true);
  const path = save(`name = "Maya"
number = text("Case number")
type(control("textbox", "Name"), name)
${click('Send')}
done(number)`);
  const replies = [click('Later'), 'done("T-7")', click('Send'), 'type(control("textbox", "Customer"), "Tom")'];
  const healed = await replay(path, { heal: true, values: { name: 'Tom' }, replies });
  expect(healed).toMatchObject({ answer: 'T-7', posts: ['a=Tom'] });
  state.html = page(false);
  expect(await replay(healed.mended), healed.source).toMatchObject({ answer: 'T-7', posts: ['a=Maya'] });
});
