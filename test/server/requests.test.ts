import fc from 'fast-check';
import { expect, test } from 'vitest';
import { message } from '../../src/core/message.ts';
import { keptRequest, requestKeeper } from '../../src/runs/requests.ts';
import { tempDir } from '../support/cli.ts';

// Few keys and values, so that requests often repeat parts of the last, and data often looks like a stored message.
const fields = (value) =>
  fc.dictionary(fc.constantFrom('a', 'vars', 'keep', '$prompt', '$$a'), value, { maxKeys: 3, noNullPrototype: true });
const { vars } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom('same', '', 1, null),
    fc.array(tie('value'), { maxLength: 3 }),
    tie('vars'),
    tie('vars').map((given) => message('inner', given)),
  ),
  vars: fields(tie('value')),
}));

test('every request comes back as it was made, and data never comes back as a message', () => {
  const home = tempDir();
  let runs = 0;
  const made = fc.array(fc.tuple(fc.constantFrom('agent', 'planner'), vars), { maxLength: 8 });
  const roundTrip = fc.property(made, (requests) => {
    const run = `run-${runs++}`;
    const keep = requestKeeper(home, run);
    const sent = (index) => [{ role: 'user', content: `request ${index}` }];
    for (const [index, [role, given]] of requests.entries())
      keep(role, sent(index), { request: message('request', given) });
    for (const [index, [role, given]] of requests.entries()) {
      expect(keptRequest(home, run, role, sent(index)).request).toStrictEqual(message('request', given));
    }
  });
  fc.assert(roundTrip, { seed: 10, numRuns: 150 });
});
