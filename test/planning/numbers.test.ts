import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { agentRig } from '../support/agent.ts';
import { errand, ROOT, tempDir } from '../support/cli.ts';
import { action, eventsOf } from './replies.ts';

const LONG = '1234567890123456789';
const TRACKING = '9400111899223197428490';

const rig = agentRig({
  '/form': `<label>Code <input id=code></label><button onclick="fetch('/sent?' + code.value)">Send</button>`,
  '/prices': (_request, _response, url) =>
    `<meta charset=utf-8><table><tr><th>Item<th>Price${url.searchParams
      .getAll('p')
      .map((price, at) => `<tr><td>Item ${at}<td>${price}`)
      .join('')}</table>`,
  '/sent': '',
});
const DONE = action('done("ok")');
const send = (value) => `type(control("textbox", "Code"), ${value})\nclick(control("button", "Send"))`;
const sent = () => rig.site.hits.flatMap((path) => (path.startsWith('/sent?') ? path.slice(6) : []));
const told = (run) => eventsOf(run, 'called').map(({ text }) => text);

async function replay(source, options) {
  const file = join(tempDir(), 'job.py');
  writeFileSync(file, `# url: ${rig.site.origin}/form\n${source}\n`);
  rig.site.hits.length = 0;
  return rig.errand.replay(file, options).result;
}

describe('a number keeps its spelling', () => {
  test('in a reply, its journal and its answer', async () => {
    const values = [LONG, '01234', '19.90'];
    const run = await rig.run('/form', [
      ...values.map((value) => action(send(value))),
      action(`done([${LONG}, 1.10])`),
    ]);
    expect(sent()).toEqual(values);
    expect(eventsOf(run, 'calling')[0].call).toContain(LONG);
    expect(run.answer).toBe(`[${LONG},1.10]`);
  });

  test('in Python, which still calculates with it', async () => {
    const cell = `import decimal, statistics
for value in [${LONG} + 1, 19.90, -2.50, decimal.Decimal("0.10"), statistics.mean([2.50, 3.00]) * 2]:
    ${send('value').replace('\n', '\n    ')}`;
    await rig.run('/form', [action(cell), DONE], { strategy: 'code' });
    expect(sent()).toEqual(['1234567890123456790', '19.90', '-2.50', '0.10', '5.5']);
  }, 180_000);

  test('in a script and its parameters', async () => {
    const script = `price = 1.5\nid = ${TRACKING}\n${send('price')}\n${send('id')}\n${send('f"{price}"')}`;
    await replay(script, { values: { price: '19.90', id: LONG } });
    expect(sent()).toEqual(['19.90', LONG, '19.90']);
    await replay(`${send('7.50')}\n${send(LONG)}`);
    expect(sent()).toEqual(['7.50', LONG]);
    await expect(replay(`zip = 10115\n${send('zip')}`, { values: { zip: '01234' } })).rejects.toThrow('zip = "10115"');
  }, 180_000);

  test('in the text fields of a schema, and in rows that have none', async () => {
    const schema = z.object({ tracking: z.string(), zip: z.string(), version: z.string(), price: z.number() });
    const fields = `{"tracking": ${TRACKING}, "zip": 01234, "version": 1.10, "price": 19.90}`;
    const run = await rig.run('/form', [action(`collect([${fields}])`), action(`done(${fields})`)], {
      schema,
      collect: true,
    });
    expect(run.data).toEqual({ tracking: TRACKING, zip: '01234', version: '1.10', price: 19.9 });
    expect(run.collected.rows).toMatchObject([{ tracking: TRACKING, zip: '01234', price: 19.9 }]);
    const quoted = await rig.run('/form', [action(`done('{"id": ${LONG}}')`)], {
      schema: z.object({ id: z.string() }),
    });
    expect(quoted.data).toEqual({ id: LONG });
  });

  test("in a tool's arguments and its server's settings", async () => {
    const server = JSON.stringify({
      command: process.execPath,
      args: [join(ROOT, 'test/tools/mock-tools.js'), 'stdio'],
    });
    const folder = tempDir({ 'mcp.json': `{"mcpServers": {"m": ${server.slice(0, -1)}, "env": {"GIVEN": ${LONG}}}}}` });
    const calls = [`m__echo_it(1.10, max_rows=05, items=[{"id": ${LONG}}])`, 'm__env()'];
    const run = await rig.run(undefined, [...calls.map((call) => action(call)), DONE], {
      mcpConfig: join(folder, 'mcp.json'),
    });
    expect(told(run)[0]).toContain(`{"from":"1.10","max-rows":5,"items":[{"id":"${LONG}"}]}`);
    expect(told(run)[1]).toContain(LONG);
  });

  test('in a variables file', async () => {
    const cwd = tempDir({ 'a.md': '{{ id }} {{ n + 1 }}', 'vars.json': `{"id": ${LONG}, "n": 1}` });
    expect((await errand(['prompts', 'render', 'a.md', '--vars', 'vars.json'], { cwd })).stdout.trim()).toBe(
      `${LONG} 2`,
    );
  });
});

describe('a number field', () => {
  const rowSchema = z.object({ Price: z.number() });
  async function prices(cells, ...calls) {
    const query = new URLSearchParams(cells.map((cell) => ['p', cell]));
    const run = await rig.run(`/prices?${query}`, [...calls.map((call) => action(call)), DONE], { rowSchema });
    return { told: told(run), prices: run.collected.rows.map(({ Price }) => Price) };
  }

  test.each([
    [
      ['1.250 €', '12,50 €', '−1.000.000 €', '2 500,75 €'],
      [1250, 12.5, -1e6, 2500.75],
    ],
    [
      ['$1,250', '$1.250', '-$4.50', '1,25,000.5'],
      [1250, 1.25, -4.5, 125000.5],
    ],
  ])('takes the decimal mark that its column shows: %j', async (cells, numbers) => {
    expect((await prices(cells, 'collect_table()')).prices).toEqual(numbers);
  });

  test('says when a cell is ambiguous, and can be told the mark', async () => {
    const found = await prices(['1.250 €', '980 €'], 'collect_table()', 'collect_table(decimal=",")');
    expect(found.told[0]).toMatch(/Nothing stored.*"1\.250 €".*1\.25 or 1250/);
    expect(found.prices).toEqual([1250, 980]);
  });

  test('of an answer is never guessed or rounded', async () => {
    const answers = ['"1.250 €"', LONG, `"${LONG}"`].map((price) => action(`done({"price": ${price}})`));
    const run = await rig.run('/form', answers, { schema: z.object({ price: z.number() }) });
    expect(told(run)[0]).toMatch(/ambiguous.*1\.25 or 1250/);
    expect(run).toMatchObject({
      status: 'failed',
      answer: expect.stringContaining('more digits than a number can hold'),
    });
    const schema = join(tempDir({ 's.json': `{"enum": [${LONG}]}` }), 's.json');
    await expect(rig.run('/form', [DONE], { schema })).rejects.toThrow(`${LONG} has more digits`);
  });
});
