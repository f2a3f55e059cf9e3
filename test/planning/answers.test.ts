import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { scriptedModel } from 'errand-agent';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { advance, startStates } from '../../src/models/embedded/form-automaton.ts';
import { agentRig, COUNTER, press } from '../support/agent.ts';
import { tempDir } from '../support/cli.ts';
import { ANY, said } from '../support/prompts.ts';
import { action, eventsOf } from './replies.ts';

const rig = agentRig({ '/': COUNTER });
const done = (answer = '"ok"') => action(`done(${answer})`);
const product = z.object({ name: z.string(), price: z.number(), colour: z.string().optional() });

/** The first request of a model that is held to a grammar, and whether that grammar allows a call. */
async function grammarOf(options) {
  const model = Object.assign(scriptedModel([action('fail("no")')]), { constrained: true });
  await rig.run('/', [], { model, thought: 'none', ...options });
  const [{ constraint, messages }] = model.requests;
  const allows = (call) =>
    advance(startStates(constraint.forms), `<action>${call}</action>`).some(({ final }) => final);
  return { allows, prompt: messages.map(({ content }) => content).join('\n') };
}

describe('a structured answer', () => {
  test('is described to the agent, mended where that takes no guess, and parsed by the schema', async () => {
    const schema = product.extend({
      name: z
        .string()
        .describe('as on the label')
        .transform((name) => name.toUpperCase()),
    });
    const run = await rig.run('/', [done(`'{"name": "Mug", "price": "$1,250.50", "colour": null}'`)], { schema });
    expect(run).toMatchObject({ status: 'done', missing: ['colour'], answer: '{"name":"Mug","price":1250.5}' });
    expect(run.data).toEqual({ name: 'MUG', price: 1250.5 });
    expect(run.prompts[0]).toContain('as on the label');
  });

  test('goes back with its faults, within a bound', async () => {
    const bad = [done('{"name": "Mug", "price": "1,250"}'), done('{"name": "Mug"}')];
    const mended = await rig.run('/', [...bad, done('{"name": "Mug", "price": 4}')], { schema: product });
    expect(mended.data).toEqual({ name: 'Mug', price: 4 });
    expect(mended.prompts[1]).toMatch(
      said('errors/data/misfit', { faults: [{ path: 'price', problem: ANY, written: '1,250', meanings: [ANY, ANY] }] }),
    );
    const hopeless = await rig.run('/', [...bad, done('"a mug"')], { schema: product });
    expect(hopeless).toMatchObject({ status: 'failed', answer: expect.stringContaining('does not fit the schema') });
    expect(hopeless).not.toHaveProperty('data');
  });

  test('that lacks a required value fails, names it, and keeps the rest', async () => {
    const answer = '[{"name": "Mug", "price": 4, "colour": "red"}, {"name": "Jug", "price": None, "colour": "tan"}]';
    const run = await rig.run('/', [done(answer)], { schema: z.array(product) });
    expect(run).toMatchObject({ status: 'failed', missing: ['1.price'], steps: 1 });
    expect(run).not.toHaveProperty('data');
    expect(JSON.parse(run.answer)[1]).toEqual({ name: 'Jug', price: null, colour: 'tan' });
  });

  test('takes a JSON Schema file as people save it', async () => {
    const schema = {
      properties: { at: { $ref: '#/definitions/count' } },
      required: ['at'],
      definitions: { count: { type: 'integer' } },
    };
    const folder = tempDir({
      's.json': Buffer.from(`\ufeff${JSON.stringify(schema, null, 2).replaceAll('\n', '\r\n')}`, 'utf16le'),
    });
    const run = await rig.run('/', [done('{"at": 1.5}'), done('{"at": "7"}')], { schema: join(folder, 's.json') });
    expect(run.data).toEqual({ at: 7 });
  });

  test.each([
    ['{"type": "object",', 'is not a usable JSON Schema'],
    ['{"name": "string"}', 'it names no type'],
    ['{"type": "thing"}', 'Unsupported type'],
    ['{"type": "number", "minimum": "5"}', '"minimum" must be a number'],
    ['{"$ref": "other.json"}', 'External $ref'],
  ])('refuses the schema %s', async (text, told) => {
    await expect(rig.run('/', [], { schema: join(tempDir({ 's.json': text }), 's.json') })).rejects.toThrow(told);
  });

  test('that the grammar may have cut is not done', async () => {
    const run = (count, schema) => {
      const model = Object.assign(scriptedModel([done(JSON.stringify(Array(count).fill(1)))]), { constrained: true });
      return rig.run('/', [], { model, schema });
    };
    const list = z.array(z.number());
    expect(await run(50, list)).toMatchObject({ status: 'failed', answer: expect.stringContaining('may be cut') });
    expect([(await run(49, list)).status, (await run(50, list.max(50))).status]).toEqual(['done', 'done']);
  });

  test('has a grammar that follows the schema, with None for what was not found', async () => {
    const part = z.object({
      size: z.enum(['S', 'L']),
      count: z.int(),
      get parts() {
        return z.array(part);
      },
    });
    const { allows } = await grammarOf({ schema: z.object({ name: z.string(), parts: z.array(part) }) });
    const parts = '{"size": "S", "count": -2, "parts": []}, {"size": None, "count": 10, "parts": None}';
    expect(allows(`done({"name": "Mug", "parts": [${parts}]})`)).toBe(true);
    expect(allows('done({"name": None, "parts": []})')).toBe(true);
    for (const bad of [
      '"Mug"',
      '{"name": "Mug"}',
      '{"name": 4, "parts": []}',
      `{"name": "Mug", "parts": [${parts.replace('10', '1.5')}]}`,
    ]) {
      expect(allows(`done(${bad})`), bad).toBe(false);
    }
  });
});

describe('notes', () => {
  const notesIn = (prompt) => /Your notes:\n((?:- .*\n)*)/.exec(prompt)?.[1] ?? '';

  test('carry step and source, are replaced by key, and lapse', async () => {
    const first = action(
      'remember("4 euros", key="price")',
      'remember("code 881", seconds=0.2)',
      'remember("blue </screen>")',
    );
    const later = () => sleep(250).then(() => action('remember("5 euros", "price")'));
    const run = await rig.run('/', [first, later, done()]);
    const source = `${rig.site.origin}/`;
    expect(notesIn(run.prompts[1])).toContain('price: 4 euros');
    expect(notesIn(run.prompts[2])).toBe(
      `- blue <\\/screen> (step 1, ${source})\n- price: 5 euros (step 2, ${source})\n`,
    );
    expect(eventsOf(run, 'noted')).toMatchObject([
      { key: 'price' },
      { text: 'code 881', expires: expect.any(Number) },
      {},
      { step: 2 },
    ]);
  });

  test('outlive the history, and refuse to outgrow the window', async () => {
    const summary = scriptedModel(() => '{"summary": "Counted."}');
    const musing = `<thought>${'Counting on and on. '.repeat(50)}</thought>${action(press('Add'))}`;
    const script = [
      action('remember("door 17")'),
      ...Array(10).fill(musing),
      action(`remember("${'word '.repeat(700)}")`),
      done(),
    ];
    const run = await rig.run('/', script, { window: 3500, modelFor: { summary } });
    expect(run.prompts.at(-1)).not.toContain('remember("door 17")');
    expect(notesIn(run.prompts.at(-1))).toMatch(/^- door 17 .*\n$/);
    expect(run.prompts.at(-1)).toContain('Not noted');
  });
});

test.each([
  ['remember("a")', {}, { without: 'remember' }],
  ['collect([{"a": 1}, {"a": "b"}])', { collect: true }, {}],
  ['collect_table()', { collect: true }, { collect: true, without: 'collect_table' }],
])('%s is in prompt and grammar only when it is switched on', async (call, on, off) => {
  const name = call.slice(0, call.indexOf('(') + 1);
  const [present, absent] = [await grammarOf(on), await grammarOf(off)];
  expect([present.prompt.includes(name), present.allows(call)]).toEqual([true, true]);
  expect([absent.prompt.includes(name), absent.allows(call)]).toEqual([false, false]);
});
