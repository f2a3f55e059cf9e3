import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scriptedModel } from 'errand-agent';
import { describe, expect, test } from 'vitest';
import { agentRig, press } from '../support/agent.ts';
import { action } from '../support/mock-model.ts';
import { says } from '../support/prompts.ts';

const rig = agentRig({
  '/prices': `<title>Prices</title><p>Order 240 of 1,250 customers</p><table><tr><th>Item<th>Price<th>Seller
    <tr><td><a href=/form>Blue mug</a><td>$24.00<td>Ann Lee<tr><td>Oak desk<td>1.250,50 €<td>Bob Ray</table>
    <p>Last changed by kemal<p style="margin-top: 3000px">The door code is 7316.`,
  '/form': `<title>Form</title><form method=post action=/saved><label>City <input name=city></label>
    <label>Zip <input name=zip pattern="[0-9]*"></label>
    <button>Save</button><button formaction=/broken>Break</button></form><a href=/prices>Prices</a>
    <button onclick="fetch('/saved', { method: 'POST' }); navigator.sendBeacon('/broken')">Like</button>
    <button onclick="navigator.sendBeacon('/broken'); fetch('/analytics', { method: 'POST' })">Open</button>
    <button onclick="fetch('/broken', { method: 'DELETE' }); fetch('/saved', { method: 'POST' })">Drop</button>`,
  '/local': `<form onsubmit="out.textContent = 'Added'; return false"><label>Chore <input></label><button>Add</button></form>
    <form><label>Fruit <input oninput="pear.remove()"></label><button>Go</button></form><p id=pear>Pear<p id=out>None`,
  '/last': '<form method=post action=/saved><input type=hidden name=city value=Oslo><button>Finish</button></form>',
  '/vote': '<form action=/thanks><button name=for value=ann>Vote</button></form>',
  '/saved': (_, response) => void response.writeHead(303, { location: '/thanks' }).end(),
  '/thanks': '<title>Thanks</title>Your ticket is T-881.',
  '*': (_, response) => void response.writeHead(500).end('Sorry'),
});
const type = (name, text) => `type(control("textbox", "${name}"), "${text}")`;
const done = (answer = 'ok') => action(`done(${JSON.stringify(answer)})`);

describe('evidence', () => {
  test('it has each send with its status, and the line that holds the answer', async () => {
    const { origin } = rig.site;
    const run = await rig.run('/form', [action(type('City', 'Oslo'), press('Save')), done('The ticket is T-881.')]);
    expect(run.evidence).toEqual({
      sent: [{ step: 1, method: 'POST', url: `${origin}/saved`, status: 303 }],
      seen: [{ step: 2, url: `${origin}/thanks`, text: 'Your ticket is T-881.' }],
    });
  });

  test.each([
    ['24', ['Blue mug | $24.00 | Ann Lee']],
    ['The desk costs 1250.5 and is sold by Bob Ray.', ['Oak desk | 1.250,50 € | Bob Ray']],
    ['It was kemal', ['Last changed by kemal']],
    ['The code is 7316, and Ann Lee has it.', ['The door code is 7316.', 'Blue mug | $24.00 | Ann Lee']],
    ['The Blue mug costs $25.00.', []],
    ['Price is no object: they come to 1274.50.', []],
    ['-24', []],
  ])('the answer %j was seen in %j', async (answer, lines) => {
    const run = await rig.run('/prices', [action('read()'), done(answer)], { task: 'Look up the Blue mug.' });
    expect(run.evidence.seen.map(({ text }) => text)).toEqual(lines);
  });

  test('each field of a structured answer is looked for', async () => {
    const schema = { type: 'object', properties: { price: { type: 'number' }, by: { type: 'string' } } };
    const run = await rig.run('/prices', [done({ price: 24, by: 'kemal' })], { schema });
    expect(run.evidence.seen.map(({ text }) => text)).toEqual(['Blue mug | $24.00 | Ann Lee', 'Last changed by kemal']);
  });

  test('a resumed run keeps what was sent and seen before, and a journal from before evidence opens', async () => {
    const first = await rig.run('/form', [action(press('Save')), action(`navigate("/prices")`)], { maxSteps: 2 });
    const resumed = await rig.errand.resume(first.run, { model: scriptedModel([done('T-881')]) }).result;
    expect(resumed.evidence).toMatchObject({ sent: [{ step: 1, status: 303 }], seen: [{ step: 2 }] });

    const path = join(rig.home, 'runs', first.run, 'journal.jsonl');
    const rows = readFileSync(path, 'utf8').trim().split('\n');
    const without = (key, value) => (key === 'evidence' || key === 'sent' ? undefined : value);
    writeFileSync(path, rows.map((row) => `${JSON.stringify(JSON.parse(row), without)}\n`).join(''));
    expect(await rig.errand.resume(first.run).result).toMatchObject({
      status: 'done',
      evidence: { sent: [], seen: [] },
    });
  });
});

test('a resumed run does not send a GET form again by loading its last address', async () => {
  const first = await rig.run('/vote', [action(press('Vote'))], { maxSteps: 1 });
  await rig.errand.resume(first.run, { model: scriptedModel([done()]) }).result;
  expect(rig.site.hits).toEqual(['/vote', '/thanks?for=ann', '/vote']);
});

test('a resumed run is shown the page that its GET form led to, and a blind repeat is held back', async () => {
  const stop = () => {
    throw new Error('The model is gone.');
  };
  const first = await rig.run('/vote', [action(press('Vote')), stop]);
  const model = scriptedModel([action(press('Vote')), done()]);
  await rig.errand.resume(first.run, { model }).result;
  expect(model.requests[0].messages.at(-1).content).toMatch(/Page: .*\/thanks\?for=ann/);
  expect(rig.site.hits).toEqual(['/vote', '/thanks?for=ann', '/vote']);
});

describe('a done that the record contradicts', () => {
  const failed = (method, url) => says('errors/review/send-failed', { method, url, status: 500 });

  test.each([
    ['a form fails', [press('Break')], (url) => failed('POST', url)],
    ['a request fails beside one that works', [press('Drop')], (url) => failed('DELETE', url)],
    [
      'a form is filled and left',
      [type('City', 'Oslo'), 'click(control("link", "Prices"))'],
      (url) => says('errors/review/unsent', { fields: ['textbox "City"'], pages: [url.replace('broken', 'form')] }),
    ],
    [
      'a form is left, and the same is then saved for another record',
      [type('City', 'Oslo'), 'navigate("/form?id=2")', type('City', 'Oslo'), press('Save')],
      (url) => says('errors/review/unsent', { fields: ['textbox "City"'], pages: [url.replace('broken', 'form')] }),
    ],
    [
      'the browser turns a form down',
      [type('Zip', 'none'), press('Save')],
      () => says('errors/review/unsent', { fields: ['textbox "Zip"'], pages: [] }),
    ],
  ])('is sent back once when %s', async (_, calls, told) => {
    const run = await rig.run('/form', [action(...calls), done(), done()]);
    expect(run.prompts[2]).toContain(told(`${rig.site.origin}/broken`));
    expect([run.status, run.steps]).toEqual(['done', 3]);
  });

  test.each([
    ['a beacon fails beside the work', '/form', [press('Like')]],
    ['only analytics fail', '/form', [press('Open')]],
    ['a failed send is made good', '/form', [press('Drop'), press('Save')]],
    [
      'a form that was left is sent after all',
      '/form',
      [type('City', 'Oslo'), 'navigate("/prices")', 'navigate("/form")', type('City', 'Bern'), press('Save')],
    ],
    ['a later page sends what was typed', '/form', [type('City', 'Oslo'), 'navigate("/last")', press('Finish')]],
    ['a script takes the form', '/local', [type('Chore', 'Sweep'), press('Add')]],
    ['a field filters as it is typed in', '/local', [type('Fruit', 'apple')]],
  ])('is not found when %s', async (_, path, calls) => {
    const run = await rig.run(path, [action(...calls), done()]);
    expect([run.status, run.steps]).toEqual(['done', 2]);
  });
});
