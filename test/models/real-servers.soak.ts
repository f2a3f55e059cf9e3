// Servers that nobody here wrote: conda-forge's llama-server and Ollama with a real model, and Debian's tinyproxy.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { freePort, run, startServer } from '../../bench/apps/lib/system.mjs';
import { SILENT } from '../../src/core/reporter.ts';
import { hubSource } from '../../src/models/store/model-source.ts';
import { obtainModel } from '../../src/models/store/obtain-model.ts';
import { errand, tempDir } from '../support/cli.ts';
import { serveSite } from '../support/site.ts';
import { DONE, KEY, stream } from './mock-provider.ts';
import { WIRE_FORMATS } from './wire-formats.ts';

const host = { cache: envPaths('errand', { suffix: '' }).cache, env: process.env, reporter: SILENT };
const models = process.env.ERRAND_MODELS ?? join(host.cache, 'models');
const gguf = await obtainModel(hubSource('HuggingFaceTB/SmolLM2-360M-Instruct'), models, host);

async function fromCondaForge(name, version, program) {
  const prefix = join(tmpdir(), 'errand-model-servers', `${name}-${version}`);
  const path = join(prefix, 'bin', program);
  const create = ['create', '--quiet', '--yes', '--prefix', prefix, '-c', 'conda-forge', `${name}=${version}=cpu*`];
  if (!existsSync(path)) await run('micromamba', create);
  return path;
}

/** `commandFor(port)` gives what to start. Resolves to the port. */
async function serve(commandFor) {
  const port = await freePort();
  onTestFinished(await startServer(commandFor(port), port));
  return port;
}

const site = await serveSite({
  '/': '<title>Club</title><form method=post action=/joined><a href=/help>Help</a> <button>Join</button></form>',
  '/joined': '<title>Club</title>Thank you. You are a member now.',
});
afterAll(site.close);

// A model of this size cannot follow the usual prompt without a grammar, so it gets worked examples instead. They
// keep the usual shape: a system turn, and two user messages in a row at the end.
const example = (task, screen, call) =>
  `{{ turn("user") }}Task: ${task}\n\n${screen}{{ turn("assistant") }}<action>${call}</action>`;
const prompts = tempDir({
  'request.md': [
    '{{ turn("system") }}Click the control that the task names. When the page thanks you, call done.{{ cache_point() }}',
    example('Click Pay.', '[4] link "Back" [5] button "Pay"', 'click(5)'),
    example('Click Pay.', 'Thank you. Your order is paid.', 'done("Paid")'),
    example('Click Vote.', '[1] link "About" [2] button "Vote"', 'click(2)'),
    example('Click Vote.', 'Thank you. Your vote is in.', 'done("Voted")'),
    // Less the line with the address, whose port would make each run's prompt a different one.
    '{{ turn("user") }}Task: {{ task }}{{ cache_point() }}{{ screen.split("\\n")[1:] | join("\\n") }}{% if false %}<action>{% endif %}',
  ].join(''),
});

async function joinClub(args, { url = site.origin, env } = {}) {
  site.hits.length = 0;
  const limits = ['--temperature', '0', '--max-output-tokens', '32', '--max-steps', '4'];
  const flags = ['--url', url, '--prompts', prompts, '--json', ...limits, ...args];
  const { stdout, stderr } = await errand(['run', 'Click Join.', ...flags], { env });
  const result = JSON.parse(stdout || '{}');
  expect(result, stderr).toMatchObject({ status: 'done', evidence: { sent: [{ method: 'POST', status: 200 }] } });
  expect(site.hits.filter((path) => path === '/joined')).toHaveLength(1);
  return result;
}

async function llamaServer(...more) {
  const program = await fromCondaForge('llama.cpp', '9222', 'llama-server');
  const flags = [
    '-m',
    gguf,
    '-c',
    '2048',
    '-np',
    '1',
    '-t',
    '1',
    '--offline',
    '--no-warmup',
    '--api-key',
    KEY,
    ...more,
  ];
  const port = await serve((port) => ({ program, args: [...flags, '--host', '127.0.0.1', '--port', `${port}`] }));
  await expect
    .poll(async () => (await fetch(`http://127.0.0.1:${port}/health`)).status, { timeout: 120_000 })
    .toBe(200);
  return port;
}

const atLlama = (address) => ['--model', 'compatible:smollm', '--base-url', `http://${address}/v1`, '--api-key', KEY];

test("llama-server does a task with the model's own template, and reuses its cache", async () => {
  const args = atLlama(`127.0.0.1:${await llamaServer()}`);
  const { usage } = await joinClub(args);
  expect(usage.cachedTokens).toBeGreaterThan(100);
  const { stdout } = await errand(['doctor', ...args, '--max-output-tokens', '24'], {
    env: { ADB_SERVER_SOCKET: 'none' },
  });
  expect(stdout).toMatch(/ok +Key.*\n +ok +Name.*\n +ok +Streaming.*\n +no +Pictures: it takes none/);
});

test('llama-server does it with a template that demands alternating roles', async () => {
  const template = `{%- set offset = 1 if messages[0].role == 'system' else 0 -%}
{%- for message in messages -%}
{%- if loop.index0 >= offset and (message.role == 'user') != ((loop.index0 - offset) % 2 == 0) -%}
{{- raise_exception('Conversation roles must alternate user/assistant/user/assistant/...') -}}
{%- endif -%}
{{- '<|im_start|>' + message.role + '\\n' + message.content + '<|im_end|>\\n' -}}
{%- endfor -%}
{%- if add_generation_prompt -%}{{- '<|im_start|>assistant\\n' -}}{%- endif -%}`;
  const port = await llamaServer(
    '--jinja',
    '--chat-template-file',
    join(tempDir({ 'strict.jinja': template }), 'strict.jinja'),
  );
  const twice = await fetch(`http://127.0.0.1:${port}/v1/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${KEY}` },
    body: JSON.stringify({ max_tokens: 1, messages: ['a', 'b'].map((content) => ({ role: 'user', content })) }),
  });
  expect(await twice.text()).toContain('roles must alternate');
  await joinClub(atLlama(`127.0.0.1:${port}`));
});

test('Ollama does it, and an unknown name lists the models that it has', async () => {
  const program = await fromCondaForge('ollama', '0.24.0', 'ollama');
  const HOME = tempDir({ Modelfile: `FROM ${gguf}\nPARAMETER num_thread 1\n` });
  const envAt = (port) => ({ HOME, OLLAMA_HOST: `127.0.0.1:${port}`, OLLAMA_NO_CLOUD: '1' });
  const env = envAt(await serve((port) => ({ program, args: ['serve'], env: envAt(port) })));
  await run(program, ['create', 'smollm', '-f', join(HOME, 'Modelfile')], { env });
  const own = { env: { OLLAMA_HOST: env.OLLAMA_HOST } };
  const { usage } = await joinClub(
    ['--model', 'ollama:smollm', '--context-window', '2048', '--reasoning', 'none'],
    own,
  );
  expect(usage.cost).toBe(0);
  const unknown = await errand(['run', 'Click Join.', '--url', site.origin, '--model', 'ollama:smol'], own);
  expect(unknown).toMatchObject({ code: 2, stderr: expect.stringContaining('It offers: smollm:latest') });
});

/** It wants a password, and reaches only the names that it alone knows, which all lead to loopback. */
async function tinyproxy() {
  const folder = tempDir({ hosts: '127.0.0.1 club.test model.test\n', allowed: '^(club|model)\\.test$\n' });
  const log = join(folder, 'log');
  const port = await serve((port) => {
    const config = `Port ${port}\nListen 127.0.0.1\nBasicAuth ann open-sesame\nLogFile "${log}"\nLogLevel Connect
Filter "${folder}/allowed"\nFilterType ere\nFilterDefaultDeny Yes\n`;
    const env = { LD_PRELOAD: 'libnss_wrapper.so', NSS_WRAPPER_HOSTS: join(folder, 'hosts') };
    return { program: 'tinyproxy', args: ['-d', '-c', join(tempDir({ config }), 'config')], env };
  });
  return { address: `http://ann:open-sesame@127.0.0.1:${port}`, log: () => readFileSync(log, 'utf8') };
}

test("a task goes through a forward proxy, with both the model's requests and the browser's", async () => {
  const [proxy, port] = [await tinyproxy(), await llamaServer()];
  const url = site.origin.replace('127.0.0.1', 'club.test');
  await joinClub(atLlama(`model.test:${port}`), { url, env: { http_proxy: proxy.address, no_proxy: '' } });
  expect(proxy.log()).toContain(`POST http://model.test:${port}/v1/chat/completions`);
  expect(proxy.log()).toContain(`POST ${url}/joined`);
});

test("HTTPS is tunnelled through it, and a company's own certificate authority counts", async () => {
  const folder = tempDir();
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const subject = ['-subj', '/CN=model.test', '-addext', 'subjectAltName=DNS:model.test'];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert, ...subject], {
    stdio: 'ignore',
  });
  const { model, chunks } = WIRE_FORMATS.anthropic;
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
    stream(chunks(DONE))(response),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const [proxy, address] = [await tinyproxy(), `model.test:${server.address().port}`];
  const env = { https_proxy: proxy.address, no_proxy: '', ANTHROPIC_API_KEY: KEY };
  const args = ['run', 'Say sent.', '--url', site.origin, '--model', model, '--base-url', `https://${address}`];
  expect(await errand(args, { env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('NODE_EXTRA_CA_CERTS'),
  });
  expect(await errand(args, { env: { ...env, NODE_EXTRA_CA_CERTS: cert } })).toMatchObject({
    code: 0,
    stdout: 'sent\n',
  });
  expect(proxy.log()).toContain(`CONNECT ${address}`);
  expect(proxy.log()).not.toContain(KEY);
});
