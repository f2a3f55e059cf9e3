import { createHmac } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createErrand, run, scriptedModel } from 'errand-agent';
import { PNG } from 'pngjs';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { press, textOf } from '../support/agent.ts';
import { cleanEnv, errand, tempDir } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import { action, mockModel } from '../support/mock-model.ts';
import { ANY, said } from '../support/prompts.ts';
import { serveSite } from '../support/site.ts';

const VALUE = 'Zebra&81 "quilt"/é';
const TRACE = /zebra|quilt/i;
const FIELD = 'control("textbox", "Key")';
const FORM = '<title>Form</title><form action=/echo><label>Key <input name=key></label><button>Send</button></form>';
const html = (text) => text.replace(/[&<"]/g, (char) => `&#${char.charCodeAt(0)};`);

const echo = (key) => `<title>${html(key)}</title><p>You sent ${html(key)}</p><p>${html(JSON.stringify({ key }))}</p>
  <p style="text-transform: uppercase">${html(key)}</p><p>${html(key.slice(0, 7))}</p><p>${html(key.slice(7))}</p>
  <p>${html(key.slice(0, 10))}…</p><script>console.error(document.title)</script>`;

const sent = () =>
  site.hits.filter((hit) => hit.startsWith('/echo')).map((hit) => new URL(hit, site.origin).searchParams.get('key'));

const site = await serveSite({
  '/': FORM,
  '/sign-in': '<input aria-label=User><input aria-label=Word type=password>',
  '/echo': (_request, _response, url) => echo(url.searchParams.get('key')),
  '/framed': () => `<title>Framed</title><iframe src="${site.otherOrigin}/"></iframe>`,
  '/red': `<p style="color: red">${html(VALUE)}</p><p style="color: blue">Public words</p>
      <label>Key <input style="color: red" oninput="value = [...value].reverse().join('')"></label>`,
});
const env = {
  ERRAND_SECRET_KEY: VALUE,
  ERRAND_SECRET_CODE: 'otpauth://totp/x?secret=GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ',
};
const shared = createErrand({ cwd: tempDir(), env: cleanEnv(env) });
afterAll(() => Promise.all([shared.close(), site.close()]));

async function open(path, options) {
  site.hits.length = 0;
  const workspace = await shared.open({ url: site.origin + path, ...options });
  onTestFinished(() => workspace.close());
  return workspace;
}

test('a secret that the task holds and the page echoes is in no request, file or output', async () => {
  const model = await mockModel([
    `<thought>It is ${VALUE}</thought>${action(`type_secret(${FIELD}, "KEY")`, press('Send'))}`,
    action('read()', 'find("You sent")'),
    action(`done(${JSON.stringify(`It was ${VALUE}`)})`),
  ]);
  onTestFinished(model.close);
  const home = tempDir();
  const args = [
    'run',
    `Send ${VALUE}`,
    '--url',
    site.origin,
    '--record',
    '--session',
    's',
    '--note',
    VALUE,
    ...model.args,
  ];
  const { code, stdout, stderr } = await errand(args, { env: { ERRAND_HOME: home, ERRAND_SECRET_KEY: VALUE } });
  expect([code, stdout, sent()]).toEqual([0, 'It was [secret:KEY]\n', [VALUE]]);
  expect(model.prompts[0]).toMatch(/type_secret\(id, name\)[\s\S]*Task: Send \[secret:KEY\][\s\S]*- KEY/);
  expect(model.prompts[1]).toContain('You sent [secret:KEY]');
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files
    .filter(({ name }) => !name.endsWith('.png'))
    .map((file) => readFileSync(join(file.parentPath, file.name), 'utf8'));
  expect(stored.join()).toContain('"recorded"');
  for (const text of [stderr, ...model.prompts, ...stored]) expect(text).not.toMatch(TRACE);
});

test("a bound secret is typed by its field's own frame, not by the page around it", async () => {
  const refused = await (await open('/framed', { bindSecret: { KEY: '127.0.0.1' } })).act(
    `type_secret(${FIELD}, "KEY")`,
  );
  expect(refused.effects).toMatch(
    said('errors/secrets/wrong-place', { name: 'KEY', allowed: ['127.0.0.1'], place: `localhost${ANY}`, framed: true }),
  );
  expect(refused.screen.nodes.some((node) => node.value)).toBe(false);
  const allowed = await open('/framed', { bindSecret: { KEY: 'localhost' } });
  expect((await allowed.act(`type_secret(${FIELD}, "KEY")\n${press('Send')}`)).ok).toBe(true);
  expect(sent()).toEqual([VALUE]);
});

test('a placeholder, an unknown name and a place that is an app are refused', async () => {
  const workspace = await open('/', { bindSecret: { KEY: 'app:com.shop' } });
  for (const [call, advice] of [
    [`type(${FIELD}, "[secret:KEY]")`, 'type_secret(id, "KEY")'],
    [`type(${FIELD}, "{{KEY}}\\n")`, 'type_secret(id, "KEY")'],
    [`type_secret(${FIELD}, "KYE")`, 'The secrets are: CODE, KEY'],
    [`type_secret(${FIELD}, "KEY")`, 'only for com.shop'],
  ]) {
    expect(await workspace.act(call)).toMatchObject({ ok: false, effects: expect.stringContaining(advice) });
  }
  expect(await workspace.evaluate('document.querySelector("input").value')).toBe('');
  await expect(open('/', { bindSecret: { KYE: 'localhost' } })).rejects.toThrow('Did you mean "KEY"?');
});

test('a one-time code is the current one, and is hidden too', async () => {
  const codeOf = (period) => {
    const mac = createHmac('sha1', '12345678901234567890')
      .update(period.toString(16).padStart(16, '0'), 'hex')
      .digest();
    return String((mac.readUInt32BE(mac[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
  };
  const { text } = await (await open('/')).act(`type_secret(${FIELD}, "CODE")\n${press('Send')}`);
  const period = Math.floor(Date.now() / 30_000);
  expect([codeOf(period), codeOf(period - 1)]).toContain(sent()[0]);
  expect(text).toContain('You sent [secret:CODE]');
  expect(text).not.toContain(sent()[0]);
});

test('screenshots black out an echo, and a field whatever it made of the value', async () => {
  const workspace = await open('/red');
  const model = scriptedModel([action(`type_secret(${FIELD}, "KEY")`), action('fail("It holds something else")')]);
  await workspace.run('Fill it.', { model });
  expect(textOf(model.requests[1])).not.toMatch(/tliuq|arbeZ/);
  expect((await workspace.observe()).text).toContain('"Key" = "[secret:KEY]"');
  const { data } = PNG.sync.read(Buffer.from(await workspace.screenshot()));
  const pixels = new Uint32Array(data.buffer, data.byteOffset, data.length / 4);
  const [RED, BLUE] = [0xff0000ff, 0xffff0000];
  const like = (colour) => pixels.filter((pixel) => (pixel & 0xc0c0c0) === (colour & 0xc0c0c0)).length;
  expect(like(RED)).toBe(0);
  expect(like(BLUE)).toBeGreaterThan(20);
});

test('Python sees only the placeholder', async () => {
  const model = scriptedModel([
    action(`type_secret(${FIELD}, "KEY")`, press('Send'), 'print((screen.text + read() + str(screen))[::-1])'),
    action('done("ok")'),
  ]);
  await (await open('/')).run('Send it.', { model, strategy: 'code' });
  const backwards = [...textOf(model.requests[1])].reverse().join('');
  expect(backwards).toContain('You sent [secret:KEY]');
  expect(backwards).not.toMatch(TRACE);
});

test('a grammar offers a password for the password field only', async () => {
  const model = Object.assign(scriptedModel(['No action.']), { constrained: true });
  const env = cleanEnv({ ERRAND_SECRET_PASSWORD: VALUE });
  await run('Sign in.', { url: `${site.origin}/sign-in`, model, env, cwd: tempDir(), maxSteps: 1, thought: 'none' });
  const forms = model.requests[0].constraint.forms.map((form) => form.join(''));
  expect(forms.filter((form) => form.includes('type_secret'))).toEqual([
    '<action>type_secret(control("textbox", "Word"), "PASSWORD")</action>',
  ]);
});

test('errand mcp offers type_secret only when there is a secret', async () => {
  const describeAct = async ({ client }) =>
    (await client.listTools()).tools.find(({ name }) => name === 'act').description;
  const without = await connectMcp();
  expect(await describeAct(without).finally(without.close)).not.toContain('secret');
  site.hits.length = 0;
  const mcp = await connectMcp(['--url', site.origin], { ERRAND_SECRET_KEY: VALUE });
  onTestFinished(mcp.close);
  expect(await describeAct(mcp)).toMatch(/type_secret[\s\S]*- KEY/);
  expect(await mcp.act(`type_secret(${FIELD}, "KEY")\n${press('Send')}`)).not.toMatch(TRACE);
  expect(sent()).toEqual([VALUE]);
});
