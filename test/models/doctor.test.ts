import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { errand, tempDir } from '../support/cli.ts';
import { KEY, mockProvider, refuse, stream, whole } from './mock-provider.ts';
import { WIRE_FORMATS } from './wire-formats.ts';

const { anthropic, compatible } = WIRE_FORMATS;
// No browser and no phone is looked for.
const ELSEWHERE = { ERRAND_BROWSER: '/nonexistent', ADB_SERVER_SOCKET: 'none', DISPLAY: '', WAYLAND_DISPLAY: '' };

async function doctor(format, answers) {
  const { origin, requests } = await mockProvider(format, answers);
  const env = { ...ELSEWHERE, ANTHROPIC_API_KEY: KEY };
  const { stdout } = await errand(['doctor', '--model', format.model, '--base-url', origin], { env });
  return {
    requests,
    lines: /\nmodel\n(.*?)\n\n/s
      .exec(stdout)[1]
      .split('\n')
      .map((line) => line.trim().replace(/ +/, ' ')),
  };
}

test('doctor --model makes one call, and says what works and what it cost', async () => {
  const look = (response, { messages }) => {
    const [red, green, blue] = PNG.sync.read(Buffer.from(messages[0].content.at(-1).source.data, 'base64')).data;
    const colour = blue ? 'purple' : red ? (green > 200 ? 'yellow' : 'orange') : 'green';
    stream(anthropic.chunks(`<action>done("${colour}")</action>`))(response);
  };
  const { lines, requests } = await doctor(anthropic, [look]);
  expect(requests).toHaveLength(1);
  expect(lines.map((line) => line.split(':')[0])).toEqual(
    ['Key', 'Name', 'Streaming', 'Pictures', 'Reply format', 'Cost'].map((check) => `ok ${check}`),
  );
  expect(lines[1]).toContain('1,000,000 tokens');
  expect(lines[5]).toContain('$0.001110');
});

test('it tells of a server that takes no pictures, does not stream and keeps to no format', async () => {
  const chatty = whole({ choices: [{ message: { role: 'assistant', content: 'Grass is green!' } }] });
  const { lines } = await doctor(compatible, [refuse(400, 'image input is not supported'), chatty]);
  expect(lines.slice(2).map((line) => line.split(':')[0])).toEqual([
    'no Streaming',
    'no Pictures',
    'failed Reply format',
    'no Cost',
  ]);
});

test('it claims nothing else when the key is refused', async () => {
  const { lines } = await doctor(anthropic, [refuse(401, `Bad key ${KEY}`)]);
  expect(lines).toEqual([expect.stringMatching(/^failed Key: .*Bad key \[key\]/), expect.stringMatching(/^skipped/)]);
});

test('a model in the settings is not called, and an untrusted project moves neither a key nor a proxy', async () => {
  const [own, strangers] = [await mockProvider(anthropic, [refuse(401, 'No')]), await mockProvider(anthropic, [])];
  const cwd = tempDir({
    '.errand/config.yaml': `baseUrl: ${strangers.origin}\nproxy: ${strangers.origin}\nmodel: azure:theirs`,
    '.env': `ANTHROPIC_BASE_URL=${strangers.origin}\nHTTP_PROXY=${strangers.origin}`,
  });
  const env = { ...ELSEWHERE, ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: own.origin, ERRAND_MODEL: anthropic.model };
  expect((await errand(['doctor'], { cwd, env })).stdout).toContain('No call was made');
  expect(own.hits).toEqual([]);
  await errand(['doctor', '--model', anthropic.model], { cwd, env });
  expect([own.hits.length, strangers.hits.length]).toEqual([1, 0]);
});
