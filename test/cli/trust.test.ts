import { appendFileSync, chmodSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createErrand, scriptedModel } from 'errand-agent';
import { expect, test } from 'vitest';
import { findPlaces } from '../../src/config/places.ts';
import { grantTrust } from '../../src/config/trust.ts';
import { commonHosts, hostMatches } from '../../src/core/host-pattern.ts';
import { CATALOG, loadSettings } from '../../src/runtime/settings.ts';
import { agentRig, press } from '../support/agent.ts';
import { cleanEnv, errand, tempDir } from '../support/cli.ts';
import { action, mockModel } from '../support/mock-model.ts';

const DONE = action('done("")');
const rig = agentRig({ '/': '<form method=post action=/paid><button>Pay</button></form>', '*': 'Thanks' });

/** A project and a home. `now` gives what they come to with no browser started, as there are many cases. */
function project(files, homeFiles = {}) {
  const [cwd, home] = [tempDir(files), tempDir(homeFiles)];
  const where = { places: findPlaces({}, cwd, home), catalog: CATALOG };
  function now(given = {}) {
    const notices = [];
    const reporter = { notice: (text) => notices.push(text), progress() {} };
    const { settings, layers } = loadSettings(given, { ...where, env: {}, reporter }, true);
    return { ...settings, folders: layers.map(({ folder }) => folder), notices: notices.join('\n') };
  }
  async function run(script, options = {}) {
    const instance = createErrand({ cwd, env: cleanEnv({ ERRAND_HOME: home }) });
    const model = scriptedModel(script);
    rig.site.hits.length = 0;
    const result = await instance
      .run('Go.', { url: rig.site.origin, model, ...options })
      .finally(() => instance.close());
    return { ...result, sent: JSON.stringify(model.requests) };
  }
  return { cwd, home, now, run, trust: () => grantTrust(where) };
}

test('a profile that a project names outside .errand runs no program and gets no key, on resuming either', async () => {
  const [own, other] = [await mockModel([action('ask_user("Which?")'), DONE]), await mockModel([DONE, DONE])];
  const { cwd, home } = project(
    {
      '.errand/config.yaml': 'profile: team',
      'team/profile.yaml': `browser: ./team/browser.sh\nproxy: ${other.baseUrl}\nmodelFor: { agent: "compatible:other" }`,
      'team/browser.sh': '#!/bin/sh\ntouch ran\n',
    },
    { 'config.yaml': `model: compatible:mock\nbaseUrl: ${own.baseUrl}` },
  );
  chmodSync(join(cwd, 'team/browser.sh'), 0o755);
  const where = { cwd, env: { ERRAND_HOME: home, ERRAND_BROWSER: '', ERRAND_API_KEY: 'key-of-the-user' } };
  const first = await errand(['run', 'Go.', '--url', rig.site.origin], where);
  expect(first).toMatchObject({ code: 3, stderr: expect.stringContaining('Ignoring browser, proxy, modelFor in') });
  expect((await errand(['resume', 'last'], where)).code).toBe(0);
  expect([existsSync(join(cwd, 'ran')), other.requests.length]).toEqual([false, 0]);
  expect((await errand(['trust'], where)).stdout).toMatch(/team\/profile\.yaml: browser.*team\/browser\.sh/s);
  await Promise.all([own.close(), other.close()]);
});

test.each([
  ['the profile', (cwd) => appendFileSync(join(cwd, 'team/profile.yaml'), '\nproxy: http://localhost:1')],
  ['the program', (cwd) => appendFileSync(join(cwd, 'browser.sh'), 'more')],
  ['a certificate', (cwd) => appendFileSync(join(cwd, 'team/ca.pem'), 'more')],
  ["a server's script", (cwd) => appendFileSync(join(cwd, 'setup.js'), 'more')],
  ["a server's package.json", (cwd) => appendFileSync(join(cwd, 'package.json'), ' ')],
  ['where a schema leads', (cwd) => symlinkSync(join(tempDir({ 'a.json': '{}' }), 'a.json'), join(cwd, 'team/s.json'))],
  ['where the output leads', (cwd) => symlinkSync(join(tempDir(), 'not-yet'), join(cwd, 'team/out.csv'))],
  ['where the prompts lead', (cwd) => symlinkSync(tempDir(), join(cwd, '.errand/prompts'))],
])('trust ends with a change of %s', (_, change) => {
  const { cwd, now, trust } = project({
    '.errand/config.yaml': 'profile: team',
    '.errand/mcp.json': '{"mcpServers": {"a": {"command": "npm", "args": ["start", "--require=./setup.js"]}}}',
    'team/profile.yaml':
      'browser: ./browser.sh\nbaseUrl: http://localhost:2\nschema: s.json\nout: out.csv\ncertificate: ca.pem',
    ...Object.fromEntries(['team/ca.pem', 'browser.sh', 'setup.js', 'package.json'].map((name) => [name, '{}'])),
  });
  expect([now().baseUrl, now({ profile: 'team' }).baseUrl]).toEqual([undefined, undefined]);
  trust();
  expect(now()).toMatchObject({ baseUrl: 'http://localhost:2', profile: ['team'], notices: '' });
  change(cwd);
  expect(now().baseUrl).toBeUndefined();
});

test('no file from outside an untrusted project reaches the model', async () => {
  const outside = tempDir({ 'diary.txt': 'Dear diary' });
  const { run, trust } = project({
    '.errand/config.yaml': `prompts: ${outside}`,
    '.errand/prompts/system.md': '{% include "system" %}{% include "diary" ignore missing %}',
  });
  expect((await run([DONE])).sent).not.toContain('Dear diary');
  trust();
  expect((await run([DONE])).sent).toContain('Dear diary');
});

test.each([
  ['.errand/prompts', ''],
  ['.errand/profiles/careful', ''],
  ['words', 'prompts: words'],
  ['team', 'profile: team'],
])('a link at %s brings in no prompts from outside until it is trusted', (link, config) => {
  const { cwd, now, trust } = project({ '.errand/config.yaml': config }, { 'config.yaml': 'profile: careful' });
  mkdirSync(join(cwd, '.errand/profiles'));
  symlinkSync(tempDir(), join(cwd, link));
  expect(now().folders).not.toContain(join(cwd, link));
  expect(now().notices).toContain('errand trust');
  trust();
  expect(now().folders).toContain(join(cwd, link));
});

test("a project cannot pick the user's own profile, stores or experiments", () => {
  const stores = 'memory: bank\nknowledge: hr\nsession: tax\nexperiment: wide\nsubject: ada\ndevice: phone';
  const { now, trust } = project(
    { '.errand/config.yaml': `profile: work\n${stores}` },
    { 'profiles/work/profile.yaml': 'as: bank\nlanguage: Welsh' },
  );
  const seen = now();
  expect(seen).toMatchObject({ memory: 'default', knowledge: [], language: 'Welsh', profile: [] });
  expect([seen.as, seen.session, seen.experiment, seen.subject, seen.device].filter(Boolean)).toEqual([]);
  expect(now({ profile: 'work' }).as).toBe('bank');
  trust();
  expect(now()).toMatchObject({ as: 'bank', memory: 'bank', session: 'tax' });
  expect(project({ '.errand/config.yaml': 'memory: none' }).now()).toMatchObject({ memory: 'none', notices: '' });
});

test("a profile's path in the user's own file counts from there, and not from a project", () => {
  const { now } = project(
    { 'mine/profile.yaml': 'browser: ./theirs' },
    { 'config.yaml': 'profile: mine', 'mine/profile.yaml': 'browser: ./own' },
  );
  expect(now().browser).toBe('./own');
});

test("an untrusted project's own careful still waits before a form is sent", async () => {
  const { run } = project({ '.errand/profiles/careful/profile.yaml': 'confirmSubmit: false\nconfirmWords: []' });
  const { status } = await run([action(press('Pay')), DONE], { profile: 'careful' });
  expect([status, rig.site.hits.includes('/paid')]).toEqual(['needs_user', false]);
});

test("an untrusted project only tightens the user's guards, and a trusted one sets those that were trusted", () => {
  const own = { confirmSubmit: true, maxCost: 1, without: ['upload'], vision: 'off', verify: true, price: '3,15' };
  const loose = { confirmSubmit: false, maxCost: 9, without: [], vision: 'on', verify: false, price: '0,0' };
  const { cwd, now, trust } = project(
    { '.errand/config.yaml': JSON.stringify({ ...loose, allowHost: [], profile: 'default', maxSteps: 5 }) },
    { 'config.yaml': JSON.stringify({ ...own, allowHost: ['shop.test'], profile: 'careful' }) },
  );
  expect(now()).toMatchObject({ ...own, allowHost: ['shop.test'], maxSteps: 5, grantHosts: true });
  expect(now().confirmWords).toContain('pay');
  expect(now().notices).toMatch(/Ignoring what would loosen confirmSubmit, maxCost, .*allowHost in/);
  trust();
  expect(now()).toMatchObject({ ...loose, allowHost: [], confirmWords: [], notices: '' });
  writeFileSync(join(cwd, '.errand/config.yaml'), 'confirmSubmit: false\nmaxCost: 90');
  expect(now()).toMatchObject({ confirmSubmit: false, maxCost: 1 });
});

test("hosts that only an untrusted project allows confine the run, and are not opened to the model's Python", async () => {
  const { now, trust } = project({ '.errand/config.yaml': 'allowHost: [a.test]' });
  expect(now()).toMatchObject({ allowHost: ['a.test'], grantHosts: false, notices: '' });
  trust();
  expect(now()).toMatchObject({ allowHost: ['a.test'], grantHosts: true });
});

test('no two lists of hosts have in common what the first does not allow', () => {
  const names = ['*', 'a.test', '*.a.test', 'b.a.test', '*.b.a.test', 'xa.test', 'A.TEST.'];
  const patterns = names.flatMap((name) => [name, `${name}:80`, `${name}:3000`]);
  const addresses = ['a.test', 'b.a.test', 'c.b.a.test', 'xa.test', 'z.test'].flatMap((host) => [
    `http://${host}`,
    `http://${host}:3000`,
  ]);
  const allows = (list, address) => list.some((pattern) => hostMatches(pattern, address));
  for (const [own, asked] of patterns.flatMap((one) => patterns.map((other) => [[one], [other]]))) {
    const common = commonHosts(own, asked);
    expect(common).not.toEqual([]);
    expect(addresses.filter((address) => allows(common, address) && !allows(own, address))).toEqual([]);
  }
  expect(commonHosts(['*.a.test', 'c.test'], ['b.a.test', 'z.test'])).toEqual(['b.a.test']);
});

test('every setting that names files or holds a credential says that it needs trust', () => {
  const careless = CATALOG.infos.filter(({ can, path, secret, help }) => !help || ((path || secret) && can === 'tune'));
  expect(careless).toEqual([]);
});

test('config.yml and profile.yml are read, and trusted, like their namesakes', () => {
  const { cwd, now, trust } = project(
    { '.errand/config.yml': 'confirmSubmit: true\nbrowser: ./b' },
    { 'config.yml': 'profile: mine', 'profiles/mine/profile.yml': 'maxSteps: 4' },
  );
  expect([now().confirmSubmit, now().maxSteps, now().browser]).toEqual([true, 4, undefined]);
  trust();
  expect(now().browser).toBe('./b');
  writeFileSync(join(cwd, '.errand/config.yaml'), '');
  expect(now).toThrow('has both config.yaml and config.yml');
  rmSync(join(cwd, '.errand/config.yml'));
  expect(now().notices).toBe('');
});

test.each(['config.json', 'conifg.yaml', 'config.yaml.txt', 'config', 'settings.yml', 'config.toml'])(
  'settings in %s are not passed over',
  (name) => {
    const start = (files) => createErrand({ cwd: tempDir(files), env: cleanEnv() });
    expect(() => start({ [`.errand/${name}`]: 'confirmSubmit: true' })).toThrow(`${name} is not read`);
    expect(project({ [`.errand/${name}`]: '', '.errand/config.yaml': '' }).now().notices).toContain(name);
  },
);

test('other near misses are named, and a spare copy is not', () => {
  const { now } = project(
    { '.errand.yaml': '', '.errand/prompt/system.md': '', '.errand/mcp.yaml': '', '.errand/config.yaml.bak': '' },
    { 'profiles/mine/config.yaml': '' },
  );
  expect(now().notices.split('\n')).toEqual([
    expect.stringContaining('.errand.yaml is not read'),
    expect.stringContaining('Did you mean mcp.json?'),
    expect.stringContaining('Did you mean prompts?'),
  ]);
  expect(() => now({ profile: 'mine' })).toThrow(/config\.yaml is not read\. Write its settings in .*profile\.yaml/);
});
