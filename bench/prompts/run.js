// Measures the default prompts over a 30-step run in Chromium, with a scripted model.
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createErrand, scriptedModel } from 'errand-agent';
import { countTokens, encode } from 'gpt-tokenizer/encoding/o200k_base';
import { median } from '../support/median.js';

const STEPS = 30;
const SCREEN_SIZES = [10, 25, 45];

const pageOf = (number, rows) => `<title>Orders, page ${number}</title><body style="font-size:10px"><h1>Orders</h1>
  <a href="/?rows=${rows}&page=${number + 1}">Next</a><table>${Array.from({ length: rows }, (_, row) => {
    const order = number * 100 + row;
    return `<tr><td><a href="/order/${order}">Order ${order}</a><td>$${(order * 37) % 500}`;
  }).join('')}</table>`;

const server = createServer((request, response) => {
  const query = new URL(request.url, 'http://127.0.0.1').searchParams;
  response
    .writeHead(200, { 'content-type': 'text/html' })
    .end(pageOf(Number(query.get('page')), Number(query.get('rows'))));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const home = mkdtempSync(join(tmpdir(), 'errand-bench-'));
const errand = createErrand({ home, cwd: home, env: {} });

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const allBuilds = [];

async function measure(rows) {
  const model = scriptedModel((_, step) => {
    const call = step < STEPS - 1 ? 'click(control("link", "Next"))' : 'done("None is over $500.")';
    return `<thought>No order on page ${step + 1} is over $500, so I go to the next page.</thought>\n<action>\n${call}\n</action>`;
  });
  const builds = [];
  const screens = [];
  await errand.run('Find the first order over $500.', {
    url: `http://127.0.0.1:${server.address().port}/?rows=${rows}&page=1`,
    model,
    onEvent(event) {
      if (event.type === 'asked') builds.push(event.ms);
      if (event.type === 'observed') screens.push(event.screen);
    },
  });
  const requests = model.requests.map(({ messages }) =>
    encode(messages.map(({ role, content }) => `${role}\n${content}\n`).join('')),
  );
  const repeated = requests.map((tokens, step) => tokens.findIndex((token, at) => token !== requests[step - 1]?.[at]));
  const sent = sum(requests.map(({ length }) => length));
  allBuilds.push(...builds);
  return {
    'screen tokens': median(screens.map((screen) => countTokens(screen))),
    'fixed prompt tokens (at most 1,500)': countTokens(model.requests[0].messages[0].content),
    'median ms to build (under 2)': Number(median(builds).toFixed(2)),
    '% repeating the last request (80 or more)': Math.round((100 * sum(repeated)) / sent),
    'new tokens a step': median(requests.map(({ length }, step) => length - repeated[step])),
  };
}

try {
  const results = [];
  for (const rows of SCREEN_SIZES) results.push(await measure(rows));
  console.table(results);
  console.log(`Median ms to build, of all ${allBuilds.length} steps: ${median(allBuilds).toFixed(2)}`);
} finally {
  await errand.close();
  server.close();
  rmSync(home, { recursive: true });
}
