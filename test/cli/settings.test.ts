import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { createErrand, scriptedModel } from 'errand-agent';
import { expect, test } from 'vitest';
import { cleanEnv, errand, tempDir } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';

/** The settings that a run starts with, and what the user was told. */
async function settingsOf({ env, ...options }) {
  const notices = [];
  const reporter = { notice: (text) => notices.push(text), progress() {} };
  const instance = createErrand({
    ...options,
    env: cleanEnv(env),
    reporter,
    model: scriptedModel([action('done("")')]),
  });
  const started = instance.start('Look.');
  const { value } = await started[Symbol.asyncIterator]().next();
  await instance.close();
  return { ...value.settings, notices };
}

test('options win over the environment, the project, the home and the profile, in that order', async () => {
  const upTo = (count, value) =>
    ['maxSteps', 'max-time', 'max_tokens', 'maxCalls', 'maxCost']
      .slice(0, count)
      .map((key) => `${key}: ${value}\r\n`)
      .join('');
  const settings = await settingsOf({
    maxSteps: 1,
    cwd: tempDir({ '.errand/config.yaml': `\ufeff${upTo(3, 3)}` }),
    env: {
      ERRAND_MAX_STEPS: '2',
      ERRAND_MAX_TIME: '2',
      ERRAND_HOME: tempDir({
        'config.yaml': Buffer.from(`\ufeffprofile: mine\n${upTo(4, 4)}`, 'utf16le'),
        'profiles/mine/profile.yaml': upTo(5, 5),
      }),
    },
  });
  expect(settings).toMatchObject({ maxSteps: 1, maxTime: 2, maxTokens: 3, maxCalls: 4, maxCost: 5 });
});

test.each([
  ['maxSteps: 5\nmodle: x', 'config.yaml:2:1: "modle" is not a setting. Did you mean "model"?'],
  ['headed: perhaps', 'config.yaml:1:1: "headed" cannot be "perhaps": expected boolean.'],
  ['a: [', 'config.yaml:1:'],
  ['- maxSteps', 'expected settings such as'],
  ['version: 2', 'reads only version 1'],
])('a fault in a settings file names its place: %j', (content, message) => {
  expect(() => createErrand({ cwd: tempDir({ '.errand/config.yaml': content }), env: cleanEnv() })).toThrow(message);
});

test("a project's risky settings count only while they are as the user trusted them", async () => {
  const cwd = tempDir({
    '.errand/config.yaml': 'allowPath: [papers]\n',
    '.errand/profiles/p/profile.yaml': 'downloadDir: out\n',
  });
  const env = { ERRAND_HOME: tempDir() };
  const now = () => settingsOf({ cwd, env, profile: 'p' });
  const untrusted = await now();
  expect([untrusted.allowPath, untrusted.downloadDir]).toEqual([[], undefined]);
  expect(untrusted.notices[0]).toMatch(/Ignoring allowPath.*errand trust/);

  expect((await errand(['trust'], { cwd, env })).stdout).toContain('config.yaml: allowPath');
  appendFileSync(join(cwd, '.errand/config.yaml'), 'maxSteps: 7\n');
  expect(await now()).toMatchObject({ allowPath: [join(cwd, 'papers')], downloadDir: join(cwd, 'out'), maxSteps: 7 });

  appendFileSync(join(cwd, '.errand/config.yaml'), 'browser: ./surprise.sh\n');
  expect((await now()).allowPath).toEqual([]);
});
