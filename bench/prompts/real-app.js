// Measures how much of each request repeats the start of the one before, over 20 steps in Django's admin.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createErrand, scriptedModel } from 'errand-agent';
import { countTokens, encode } from 'gpt-tokenizer/encoding/o200k_base';
import * as app from '../apps/django-admin/app.mjs';
import { rows } from '../apps/lib/checks.mjs';
import { task as restock } from '../apps/long/django-admin.mjs';
import { median } from '../support/median.js';

const STEPS = 20;
const PAGE_SIZE = 25;

const link = (name) => `click(control("link", "${name}"))`;
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** Each gives a run's steps, as a thought and calls. */
const RUNS = {
  'a long task: read a list, change seven records'(records) {
    const products = rows(records, 'product').sort((a, b) => a.name.localeCompare(b.name));
    const changes = restock.expect(records);
    const edits = products.flatMap(({ id, name }, at) => {
      const { stock } = changes[`product/${name}`] ?? {};
      const open = at < PAGE_SIZE ? link(name) : `navigate("/admin/shop/product/${id}/change/")`;
      const save = `type(control("spinbutton", "Stock:"), "${stock}")\nclick(control("button", "Save"))`;
      return stock
        ? [
            [`${name} is low, so I open it.`, open],
            [`Its stock must be ${stock}.`, save],
          ]
        : [];
    });
    return [
      ['The stock is in the list of products.', link('Products')],
      ['I read the whole list.', 'read()'],
      ['There is a second page.', link('2')],
      ['I read that too.', 'read()'],
      ['I go back to the first page.', link('1')],
      ...edits,
    ];
  },
  'only clicks, each to a new page': (records) =>
    rows(records, 'customer').flatMap(({ name }) => [
      ['I go to the list of customers.', link('Customers').replace('")', '", nth=1)')],
      [`I open ${name}.`, link(name)],
    ]),
};

async function measure(errand, stepsOf) {
  const { origin, read, stop } = await app.start();
  try {
    const steps = [...stepsOf(await read()).slice(0, STEPS - 1), ['That is all.', 'done("Done.")']];
    const model = scriptedModel(
      steps.map(([thought, calls]) => `<thought>${thought}</thought>\n<action>\n${calls}\n</action>`),
    );
    const screens = [];
    const result = await errand.run(restock.task, {
      url: origin + restock.start,
      model,
      onEvent(event) {
        if (event.type === 'observed') screens.push(countTokens(event.screen));
        if (event.type === 'called' && !event.ok) console.error(`${event.call} failed: ${event.text}`);
        if (event.type === 'called' && !event.ok) process.exitCode = 1;
      },
    });
    const requests = model.requests.map(({ messages }) =>
      encode(messages.map(({ role, content }) => `${role}\n${content}\n`).join('')),
    );
    const repeated = requests.map((tokens, step) =>
      tokens.findIndex((token, at) => token !== requests[step - 1]?.[at]),
    );
    const sent = sum(requests.map(({ length }) => length));
    return {
      steps: result.steps,
      'fixed tokens': countTokens(model.requests[0].messages[0].content),
      'screen tokens': median(screens),
      'tokens sent': sent,
      '% repeated': Number(((100 * sum(repeated)) / sent).toFixed(1)),
    };
  } finally {
    await stop();
  }
}

await app.install();
const home = mkdtempSync(join(tmpdir(), 'errand-bench-'));
const errand = createErrand({ home, cwd: home, env: {}, memory: 'none' });
try {
  const results = {};
  for (const [name, stepsOf] of Object.entries(RUNS)) results[name] = await measure(errand, stepsOf);
  console.table(results);
} finally {
  await errand.close();
  rmSync(home, { recursive: true });
}
