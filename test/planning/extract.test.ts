import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scriptedModel } from 'errand-agent';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { agentRig, textOf } from '../support/agent.ts';

const rows = Array.from({ length: 400 }, (_, at) => `<tr><td>Part number ${at}<td>${at}.50`).join('');
const rig = agentRig({
  '/': `<title>Lamp</title><h1>Brass lamp</h1><p hidden>Acme</p><div style="height: 3000px"></div><p>Price: 1.250,50 €</p>`,
  '/parts': `<title>Parts</title><h1>Parts</h1><table><tr><th>Name<th>Price${rows}</table>`,
});

async function on(path, script, work) {
  const model = scriptedModel(script);
  const workspace = await rig.errand.open({ url: rig.site.origin + path, model });
  return work(workspace, model).finally(workspace.close);
}

const lamp = z.object({
  name: z.string(),
  price: z.number(),
  maker: z.string().optional(),
  colour: z.string().optional(),
});

test('values from the whole page are typed, and one that the page does not show is marked', () =>
  on('/', ['{"name": "Brass lamp", "price": 1250.5, "maker": "Acme", "colour": null}'], async ({ extract }) => {
    expect(await extract('The product', lamp)).toEqual({
      data: { name: 'Brass lamp', price: 1250.5, maker: 'Acme' },
      unverified: ['maker'],
      missing: ['colour'],
      partial: false,
    });
  }));

test('a figure that is only a part of one on the page is marked, and a required field is never made up', () =>
  on('/', ['{"name": "Brass lamp", "price": 250}', '{"name": "Brass lamp", "price": null}'], async ({ extract }) => {
    expect((await extract('The product', lamp)).unverified).toEqual(['price']);
    await expect(extract('The product', lamp)).rejects.toThrow(/price/);
  }));

test('a long page is read in parts, each under its table header, and the lists are joined', () => {
  const reply = (request) => {
    const found = [...textOf(request).matchAll(/^(Part number \d+) \| (\S+)$/gm)];
    return JSON.stringify({ value: found.map(([, name, price]) => ({ name, price })) });
  };
  return on('/parts', reply, async ({ extract }, model) => {
    const { data, unverified } = await extract('All parts', z.array(z.object({ name: z.string(), price: z.number() })));
    expect(data).toEqual(Array.from({ length: 400 }, (_, at) => ({ name: `Part number ${at}`, price: at + 0.5 })));
    expect(unverified).toEqual([]);
    expect(model.requests.length).toBeGreaterThan(1);
    for (const request of model.requests) expect(textOf(request)).toContain('Name | Price');
  });
});

test('it is a call of act, where a schema that is none is refused before the model is asked', () =>
  on('/', ['{"name": "Iron lamp"}'], async ({ act }) => {
    expect(await act('extract("The product", {"name": "string"})')).toMatchObject({
      ok: false,
      effects: expect.stringContaining('JSON Schema'),
    });
    expect(await act('extract("The product", "/etc/hostname")')).toMatchObject({ ok: false });
    const { effects } = await act('extract("The product", {"properties": {"name": {"type": "string"}}})');
    expect(effects).toMatch(/^\{"name":"Iron lamp"\}\n.*\bname\.$/);
  }));

test('a script may extract, with no --heal', async () => {
  const script = join(rig.cwd, 'lamp.py');
  writeFileSync(script, `navigate("${rig.site.origin}")\nfound = extract("The heading")\ndone(found["data"][0])\n`);
  const model = scriptedModel(['{"value": ["Brass lamp"]}']);
  expect(await rig.errand.replay(script, { model }).result).toMatchObject({ status: 'done', answer: 'Brass lamp' });
});
