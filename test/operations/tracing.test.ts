import { buffer } from 'node:stream/consumers';
import { trace } from '@opentelemetry/api';
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from '@opentelemetry/sdk-trace';
import { createErrand } from 'errand-agent';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { agentRig, COUNTER, press } from '../support/agent.ts';
import { cleanEnv, errand } from '../support/cli.ts';
import { action, mockModel } from '../support/mock-model.ts';
import { serveSite } from '../support/site.ts';

const rig = agentRig({ '/': COUNTER });
const exported = [];
let collector;
beforeAll(async () => {
  collector = await serveSite({
    async '/v1/traces'(request, response) {
      exported.push({ headers: request.headers, body: await buffer(request) });
      response.writeHead(request.headers['x-team'] ? 403 : 200).end();
    },
  });
});
afterAll(() => collector.close());

async function runTraced(env) {
  exported.length = 0;
  const model = await mockModel([action(press('Add'), 'click(999)'), action('done("private answer")')]);
  onTestFinished(model.close);
  const args = ['run', 'A private task', '--url', rig.site.origin, '--json', ...model.args];
  return errand(args, { env: { OTEL_EXPORTER_OTLP_ENDPOINT: collector.origin, ...env } });
}

const attributesOf = ({ attributes }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

test('a run is one trace of steps, model calls and actions, with none of its text', async () => {
  const { stdout } = await runTraced({ OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json', OTEL_SERVICE_NAME: 'shop-bot' });
  const { run, usage } = JSON.parse(stdout);
  const sent = exported.flatMap(({ body }) => JSON.parse(body).resourceSpans);
  const spans = sent.flatMap(({ scopeSpans }) => scopeSpans[0].spans);
  const childrenOf = (parent) => spans.filter(({ parentSpanId }) => parentSpanId === parent?.spanId);
  const [root] = childrenOf(undefined);

  expect(attributesOf(sent[0].resource)['service.name']).toBe('shop-bot');
  expect(root.name).toBe('invoke_agent errand');
  expect(attributesOf(root)).toMatchObject({
    'gen_ai.conversation.id': run,
    'gen_ai.usage.input_tokens': usage.inputTokens,
    'errand.status': 'done',
  });
  expect(childrenOf(root).map((step) => childrenOf(step).map(({ name }) => name))).toEqual([
    ['chat mock', 'execute_tool click', 'execute_tool click'],
    ['chat mock', 'execute_tool done'],
  ]);
  const chats = spans.filter(({ name }) => name === 'chat mock').map(attributesOf);
  expect(chats[0]).toMatchObject({ 'gen_ai.provider.name': 'compatible', 'gen_ai.request.model': 'mock' });
  expect(chats[0]['gen_ai.usage.output_tokens'] + chats[1]['gen_ai.usage.output_tokens']).toBe(usage.outputTokens);
  expect(spans.filter(({ status }) => status.code === 2).map(({ name }) => name)).toEqual(['execute_tool click']);
  for (const span of spans.filter((one) => one !== root)) {
    const parent = spans.find(({ spanId }) => spanId === span.parentSpanId);
    expect(BigInt(span.startTimeUnixNano)).toBeGreaterThanOrEqual(BigInt(parent.startTimeUnixNano));
    expect(BigInt(span.endTimeUnixNano)).toBeLessThanOrEqual(BigInt(parent.endTimeUnixNano));
  }
  expect(JSON.stringify(sent)).not.toMatch(/private|Add/);
});

test('protobuf is the default, and a collector that refuses costs only a notice', async () => {
  const refused = await runTraced({ OTEL_EXPORTER_OTLP_HEADERS: 'x-team=shop' });
  expect(exported[0].headers).toMatchObject({ 'content-type': 'application/x-protobuf', 'x-team': 'shop' });
  expect(exported.map(({ body }) => body).join()).toContain('invoke_agent errand');
  expect(refused).toMatchObject({ code: 0, stderr: expect.stringContaining('Traces could not be sent') });
});

test.each([
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: 'collector:4318' }, 'must be an address'],
  [{ OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }, 'not as grpc'],
])('%j is refused before the run', async (env, fault) => {
  const own = createErrand({ env: cleanEnv({ OTEL_EXPORTER_OTLP_ENDPOINT: collector.origin, ...env }) });
  onTestFinished(own.close);
  await expect(own.run('Go', { model: 'compatible:none' })).rejects.toThrow(fault);
});

test("the library joins its program's tracing, and marks a model call that failed", async () => {
  const exporter = new InMemorySpanExporter();
  trace.setGlobalTracerProvider(new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter })] }));
  onTestFinished(() => trace.disable());
  await rig.run('/', []);
  const ended = exporter.getFinishedSpans().map(({ name, attributes }) => [name, attributes['error.type']]);
  expect(ended).toEqual([
    ['chat scripted', 'model'],
    ['step', undefined],
    ['invoke_agent errand', 'model'],
  ]);
});
