import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { agentRig } from '../support/agent.ts';
import { errand, startErrand } from '../support/cli.ts';
import { codesOf, says } from '../support/prompts.ts';
import { calls, mcpFile, told } from './rig.ts';
import { serveSdk } from './sdk-server.ts';

const sdk = await serveSdk();
afterAll(sdk.close);
const { state } = sdk;
const rig = agentRig({});
const configOf = (...names) =>
  mcpFile(Object.fromEntries(names.map((name) => [name, { url: `${sdk.origin}/${name}` }])));

test('a call whose output does not fit its schema is told as carried out, whichever side finds the misfit', async () => {
  state.ran.length = 0;
  const script = calls('plain__misfit(1)', 'plain__bare(1)', 'checking__save(1)', 'plain__dangling(1)');
  const run = await rig.run(undefined, script, { mcpConfig: configOf('plain', 'checking') });
  expect(codesOf(run)).toEqual([]);
  expect(state.ran).toEqual(['misfit', 'bare', 'save', 'dangling']);
  const kept = expect.stringMatching(/saved/);
  const [misfit, bare, checked, dangling] = told(run);
  expect([misfit, bare, dangling]).toEqual([kept, kept, 'Result: {"id":1}']);
  for (const text of [misfit, bare]) expect(text).toContain(says('effects/tools/misfit', { lost: false }));
  expect(checked).toBe(says('effects/tools/misfit', { lost: true }));
});

test('further and alternative arguments are offered and reach the server', async () => {
  const script = calls(
    'plain__label(1, colour="red", more={"x-size": 42})',
    'plain__find(by="mail", mail="a@b.test")',
    'plain__find("id", id=7)',
    'plain__ship(1, locker=12)',
    'plain__strict(1, colour="red")',
  );
  const run = await rig.run(undefined, script, { mcpConfig: configOf('plain') });
  expect(
    told(run)
      .slice(0, 4)
      .map((text) => JSON.parse(text.replace('Result: ', ''))),
  ).toEqual([
    { id: 1, colour: 'red', 'x-size': expect.toBeOneOf([42, '42']) },
    { by: 'mail', mail: 'a@b.test' },
    { by: 'id', id: 7 },
    { id: 1, locker: '12' },
  ]);
  expect(codesOf(run)).toEqual(['errors/bad-arguments']);
  expect(run.prompts[0]).toMatch(/plain__label\(id, more\?\).*\{str: str\}/);
  expect(run.prompts[0]).toMatch(/plain__find\(by, id\?, mail\?\).*\(by="id", id\).*\(by="mail", mail\)/);
  expect(run.prompts[0]).toMatch(/plain__ship\(id, street\?, locker\?\).*\(street\).*\(locker\)/);
});

test('a sign-in serves a server that asks only at a call, gains a scope, and survives parallel renewals', async () => {
  const mcpConfig = configOf('guarded');
  const options = { env: { ERRAND_HOME: rig.home } };
  async function login() {
    const { output, ended } = startErrand(['tools', 'login', 'guarded', '--mcp-config', mcpConfig], options);
    await expect.poll(() => output.stderr + output.stdout, { timeout: 30_000 }).toMatch(/\/authorize\S+\n/);
    await fetch(/http\S+/.exec(output.stderr)[0]);
    expect(await ended).toMatchObject({ code: 0, stdout: 'Signed in to "guarded".\n' });
  }
  const call = async (...made) => told(await rig.run(undefined, calls(...made), { mcpConfig })).slice(0, -1);
  const [READ, DONE] = ['guarded__strict(1)', 'Result: {"id":1}'];

  await login();
  expect(await call(READ, 'guarded__write()')).toEqual([
    DONE,
    says('errors/tools/server-failed', { server: 'guarded', signed_out: false, scope: 'write' }),
  ]);
  await login();
  expect(state.asked).toEqual(['read', 'read write']);
  expect(await call('guarded__write()')).toEqual(['Result: {}']);

  // Three runs of this process and another process all find the token expired at once.
  state.access.clear();
  state.refusals = 0;
  const other = errand(['tools', 'call', READ, '--mcp-config', mcpConfig], options);
  let runs;
  state.beforeRenewal = async () => {
    runs ??= Promise.all([call(READ), call(READ), call(READ)]);
    while (state.refusals < 4) await sleep(20);
  };
  expect((await other).stdout).toBe(`${DONE}\n`);
  expect((await runs).flat()).toEqual([DONE, DONE, DONE]);
  expect(state.renewals).toBe(1);
});
