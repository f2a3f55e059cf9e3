import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { press } from '../support/agent.ts';
import { tempDir } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import { serveSite } from '../support/site.ts';

const SECRET = 'heron-77-Quill';
const APP = `<title>Orders</title><label>Key <input id=key></label><label>Code <input id=code type=password></label>
  <button onclick="save()">Save</button><button onclick="cart.total()">Total</button><p id=size></p><img src=/logo.png>
  <a href=/other>Other</a><script>
  const cart = {};
  (onresize = () => size.textContent = innerWidth + ' wide')();
  function save() {
    console.warn('saving %s', key.value, { tries: 1 });
    const headers = { 'content-type': 'application/json', authorization: 'Basic c2l0ZTp0b2tlbg==' };
    fetch('/orders?key=' + encodeURIComponent(key.value), { method: 'POST', headers, body: JSON.stringify({ key: key.value }) });
  }</script>`;

let site;
let mcp;
const downloads = tempDir();
beforeAll(async () => {
  site = await serveSite({
    '/': APP,
    '/other': '<title>Other</title>Elsewhere',
    '/logo.png': (_, response) => void response.writeHead(200, { 'content-type': 'image/png' }).end(),
    '/orders': (_, response, url) => {
      const fault = {
        error: 'column "qty" is missing',
        echo: url.searchParams.get('key'),
        access_token: 'tok-4f9a1c77',
      };
      response
        .writeHead(500, { 'content-type': 'application/json', 'set-cookie': 'sid=cookie-value' })
        .end(JSON.stringify(fault));
    },
  });
  const flags = ['--url', site.origin, '--allow-evaluate', '--download-dir', downloads];
  mcp = await connectMcp(flags, { ERRAND_SECRET_KEY: SECRET });
});
afterAll(() => Promise.all([mcp.close(), site.close()]));

test("a script's error is told with the call that caused it, and the console has its place", async () => {
  expect(await mcp.act(press('Total'))).toContain('cart.total is not a function');
  expect(await mcp.act('console("exception")')).toMatch(/exception: .*cart\.total is not a function.* at http:.*:\d+/);
});

test('a screenshot needs no model, the view can be resized, and the page printed', async () => {
  expect(await mcp.act('resize(400, 700)')).toContain('400 wide');
  const { content } = await mcp.client.callTool({ name: 'act', arguments: { calls: 'screenshot()' } });
  expect(Buffer.from(content.find(({ type }) => type === 'image').data, 'base64').readUInt32BE(16)).toBe(400);
  expect(await mcp.act('save_pdf("../orders")')).toContain(downloads);
  expect(readFileSync(`${downloads}/_orders.pdf`).subarray(0, 4).toString()).toBe('%PDF');
});

test('JavaScript runs only where it was switched on', async () => {
  expect(await mcp.act('evaluate("({ title: document.title, n: 1 + 1 })")')).toContain('{"title":"Orders","n":2}');
  expect(await mcp.act('evaluate("async () => 6 * 7")')).toContain('42');
  expect(await mcp.call('act', { calls: 'evaluate("nope()")' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('nope'),
  });
  const plain = await connectMcp(['--url', site.origin]);
  expect(JSON.stringify(await plain.client.listTools())).not.toContain('evaluate');
  expect(await plain.call('act', { calls: 'evaluate("document.title = 1")' })).toMatchObject({ isError: true });
  expect(await plain.observe()).toContain('Page: Orders');
  await plain.close();
});

test('a failed request shows its status and bodies, after the page has gone too, and no secret', async () => {
  const replies = [await mcp.act(`type_secret(control("textbox", "Key"), "KEY")\n${press('Save')}`)];
  for (const calls of ['save_pdf()', 'evaluate("[...key.value].join(\' \')")'])
    expect(await mcp.call('act', { calls })).toMatchObject({ isError: true, text: expect.stringContaining('secret') });
  await mcp.act('click(control("link", "Other"))');
  const list = await mcp.act('requests()');
  expect(list).not.toContain('logo.png');
  const [, number] = /(\d+)\. POST \S+\/orders\S* 500/.exec(list);
  const details = await mcp.act(`request(${number})`);
  expect(details).toMatch(/Sent: .*\[secret:KEY\].*Received: .*qty.* is missing/s);
  const messages = await mcp.act('console()');
  expect(messages).toContain('warning: "saving [secret:KEY] {tries: 1}"');
  // A search must not tell whether a guess is a part of the secret.
  expect(await mcp.act('console("heron")')).not.toContain('warning');
  for (const hidden of [SECRET, 'tok-4f9a1c77', 'c2l0ZTp0b2tlbg', 'cookie-value'])
    expect([...replies, list, details, messages].join()).not.toContain(hidden);
});
