import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { providerEnv, stream } from '../models/mock-provider.ts';
import { sharedErrand } from '../models/shared-errand.ts';
import { WIRE_FORMATS } from '../models/wire-formats.ts';
import { readPng } from '../support/pictures.ts';
import { serveSite } from '../support/site.ts';

const { attempt, notices } = await sharedErrand({
  env: { ...providerEnv(), ERRAND_BROWSER: process.env.ERRAND_BROWSER },
});

const picturesIn = (body) =>
  (body.match(/iVBORw0KGgo[\w+/=]+/g) ?? []).map(readPng).map(({ width, height }) => [width, height]);

/** Gives the bodies that a provider's server got. It refuses pictures with `refusal`, if there is one. */
async function sentTo(format, replies, { capabilities = ['vision'], refusal } = {}) {
  const bodies = [];
  const server = await serveSite({
    '/api/show': (_, response) => response.end(JSON.stringify({ model_info: {}, capabilities })),
    async [format.path](request, response) {
      bodies.push(JSON.stringify(await json(request)));
      if (refusal && picturesIn(bodies.at(-1)).length > 0) {
        return response.writeHead(refusal.status).end(JSON.stringify({ error: { message: refusal.message } }));
      }
      stream(format.chunks(replies.shift()))(response);
    },
  });
  onTestFinished(server.close);
  return {
    ...(await attempt({ model: format.model, baseUrl: server.origin, vision: 'on', viewport: '1000x1200' })),
    bodies,
  };
}

const DONE = '<action>done("ok")</action>';

// The others share a wire format with one of these.
const OWN_FORMATS = ['anthropic', 'openai', 'google', 'bedrock', 'ollama', 'compatible'];

test.each(OWN_FORMATS.map((provider) => [provider, WIRE_FORMATS[provider]]))(
  '%s gets the latest picture only, within its limits',
  async (provider, format) => {
    const replies = ['<action>click(at("the middle"))</action>', '{"x": 384, "y": 512}', DONE];
    const { bodies, events } = await sentTo(format, replies);
    const size = provider === 'openai' ? [768, 921] : [978, 1174];
    expect(bodies.map(picturesIn)).toEqual([[size], [size], [size]]);
    const point = { google: { x: 384, y: 614 }, openai: { x: 500, y: 667 } }[provider] ?? { x: 393, y: 523 };
    expect(events.find(({ type }) => type === 'grounded')).toMatchObject(point);
  },
);

test.each([
  ['Qwen/Qwen3.5-27B', 614],
  ['qwen3-8b', 523],
])('a point from %s is read on the scale that it was trained on', async (id, y) => {
  const replies = ['<action>click(at("the middle"))</action>', '{"x": 384, "y": 512}', DONE];
  const { events } = await sentTo({ ...WIRE_FORMATS.compatible, model: `compatible:${id}` }, replies);
  expect(events.find(({ type }) => type === 'grounded').y).toBe(y);
});

test('a model that Ollama lists without vision is sent no picture', async () => {
  const { bodies } = await sentTo(WIRE_FORMATS.ollama, [DONE], { capabilities: ['completion'] });
  expect(bodies.map(picturesIn)).toEqual([[]]);
});

test.each([
  { status: 400, message: 'unknown variant `image_url`, expected `text`' },
  { status: 500, message: 'image input is not supported' },
])('a server that answers $status to a picture is asked again without, and sent no more', async (refusal) => {
  const { bodies, status } = await sentTo(WIRE_FORMATS.compatible, ['<action>wait(0)</action>', DONE], { refusal });
  expect([status, ...bodies.map((body) => picturesIn(body).length)]).toEqual(['done', 1, 0, 0]);
  expect(bodies[1]).not.toContain('picture');
  expect(notices.join()).toContain(`takes no pictures (${refusal.message})`);
});
