import { expect, test } from 'vitest';
import { errand } from '../support/cli.ts';
import { DONE, KEY, mockProvider, refuse, stream } from './mock-provider.ts';
import { WIRE_FORMATS } from './wire-formats.ts';

test('a provider that is overloaded for over a minute is waited for, and every wait is shown', async () => {
  const format = WIRE_FORMATS.anthropic;
  const answer = (response) =>
    (Date.now() - requests[0].at < 61_000 ? refuse(529, 'Overloaded') : stream(format.chunks(DONE)))(response);
  const { origin, requests } = await mockProvider(format, [answer]);
  const args = ['run', 'Say sent.', '--model', format.model, '--base-url', origin];
  const { code, stdout, stderr } = await errand(args, { env: { ANTHROPIC_API_KEY: KEY } });
  expect({ code, stdout }).toEqual({ code: 0, stdout: 'sent\n' });
  expect(stderr.match(/HTTP 529: Overloaded\. Trying again in \d+ s/g)).toHaveLength(requests.length - 1);
  expect(requests.length).toBeLessThan(12);
});
