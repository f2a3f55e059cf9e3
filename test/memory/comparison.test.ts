import { expect, test } from 'vitest';
import { DONE, rig, shop } from '../eval/rig.ts';
import { press } from '../support/agent.ts';
import { action } from '../support/mock-model.ts';

test("a suite's passes become examples, and a comparison uses them without adding to them", async () => {
  const task = { name: 'voucher', task: 'Apply the voucher {{ code }}.', expect: { screen: 'Voucher applied' } };
  const suite = {
    url: `${shop.origin}/cart`,
    vars: { code: 'OTHER' },
    settings: { embeddings: 'none' },
    tasks: [task],
  };
  // It knows how to do the practice task, and any other only from an example.
  const script = (prompt) =>
    prompt.includes('PRACTICE') && prompt.includes('button "Apply"\n</screen>') ? action(press('Apply')) : DONE;
  const { json, plain } = await rig({ 'suite.json': JSON.stringify(suite) }, script);
  await json('eval', 'suite.json', '--memory', 'practice', '--var', 'code=PRACTICE');
  const { variants } = await json('eval', 'suite.json', '--compare', 'memory=none', 'memory=practice');
  expect(variants.map(({ success }) => success)).toEqual([0, 1]);
  const kept = JSON.parse((await plain('memory', 'list', '--memory', 'practice', '--json')).stdout);
  expect(kept).toMatchObject([{ kind: 'example', text: 'Apply the voucher PRACTICE.', calls: [press('Apply')] }]);
});
