import { beforeEach, describe, expect, test } from 'vitest';
import { agentRig, press } from '../support/agent.ts';
import { action } from '../support/mock-model.ts';
import { sendingRoutes, WAYS } from '../support/sending-site.ts';

const taken: string[] = [];
const rig = agentRig({
  '/draft': `<label>Draft <input id=draft></label>
    <script>setInterval(() => fetch('/save', { method: 'POST', body: draft.value }), 100)</script>`,
  ...sendingRoutes(taken),
});
const FAIL = action('fail("enough")');
beforeEach(() => void taken.splice(0));

const pathOf = (url) => url.replace(/^http:..[^/]+/, '');

/** Makes each call in a step of its own, with one more extension, and gives what they sent. */
async function sentBy(calls, extension = {}, path = '/sender') {
  const sent = [];
  const called = (result) => sent.push(...result.sent.map(({ url, ...rest }) => ({ ...rest, path: pathOf(url) })));
  const hooks = { extensions: [{ create: () => ({ called, ...extension }) }] };
  const run = await rig.run(path, [...calls.map((call) => action(call)), FAIL], { hooks });
  return { ...run, sent };
}

describe('what a call sends', () => {
  test('each kind is recorded with its fields and its own status', async () => {
    const names = ['Json', 'Xhr', 'Blocking', 'Beacon', 'Framed', 'Multipart'];
    expect((await sentBy(names.map(press))).sent).toMatchObject(names.map((name) => WAYS[name]));
  });

  test('the journal has it, without its fields', async () => {
    const { events } = await sentBy([press('Form')]);
    const { sent } = events.find(({ type }) => type === 'called');
    expect(sent).toEqual([{ method: 'POST', url: `${rig.site.origin}/take/form`, status: 303 }]);
  });

  test("links and the page's own polling are not sends, and a late timer's request is", async () => {
    const held = [];
    const sending = ({ url }) => void held.push(pathOf(url));
    const { sent } = await sentBy([press('Idle'), press('Late'), 'wait(2)', 'click(control("link", "Link"))'], {
      sending,
    });
    expect(rig.site.hits.filter((hit) => hit === '/poll').length).toBeGreaterThan(3);
    expect(held).toEqual(['/take/late']);
    expect(sent).toMatchObject([{ path: '/take/late', status: 200 }]);
  });

  test('a page that saves by its own clock sends what a call typed', async () => {
    const { sent } = await sentBy(['type(control("textbox", "Draft"), "Dear Ann")', 'wait(0.5)'], {}, '/draft');
    expect(sent.at(-1)).toMatchObject({ path: '/save', fields: [['', 'Dear Ann']] });
  });

  test.each(Object.entries(WAYS))('%s is held until a extension lets it go', async (name, way) => {
    const early = [];
    async function sending({ fields }) {
      await new Promise((resolve) => setTimeout(resolve, 300));
      early.push({ fields, taken: [...taken] });
    }
    const { sent } = await sentBy([press(name)], { sending });
    expect(early).toEqual([{ fields: way.fields, taken: [] }]);
    expect(taken).toEqual([`${way.method} ${way.path}`]);
    expect(sent).toMatchObject([way]);
  });

  test('a filter sees every request, and can stop one', async () => {
    const seen = [];
    async function create({ operator }) {
      await operator.filterRequests(({ url, body }) => {
        seen.push(`${pathOf(url)} ${body}`);
        return url.includes('/take/') ? { prompt: 'errors/user-declined', vars: {} } : undefined;
      });
      return {};
    }
    const calls = [press('Beacon'), press('Form'), 'click(control("link", "Link"))'].map((call) => action(call));
    const { events } = await rig.run('/sender', [...calls, FAIL], { hooks: { extensions: [{ create }] } });
    expect(seen).toEqual(expect.arrayContaining(['/poll ', '/take/beacon seen', '/take/form note=a+b%26c']));
    expect(taken).toEqual([]);
    const stopped = { ok: false, code: 'errors/user-declined', sent: [] };
    expect(events.filter(({ type }) => type === 'called').slice(0, 3)).toMatchObject([stopped, stopped, stopped]);
  });
});
