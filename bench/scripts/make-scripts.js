// The two ways to get a job's script. Neither is edited afterwards.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { scriptedModel } from '../../dist/index.js';
import { freePort } from '../apps/lib/system.mjs';
import { BROWSER, local } from '../browser/prepare.js';

export const MAKERS = {
  async export({ errand, home, job, url, path }, subject, value) {
    const model = scriptedModel(
      [...job.calls(subject, value), 'done("Done")'].map((call) => `<action>${call}</action>`),
    );
    const { run, status, answer } = await errand.run(job.task(subject, value), { url, model });
    if (status !== 'done') throw new Error(`The agent's run ended ${status}: ${answer}`);
    const env = { ERRAND_HOME: home };
    writeFileSync(path, execFileSync(process.execPath, [local('../../dist/cli.js'), 'runs', 'export', run], { env }));
  },

  async record({ errand, home, job, url, path }, subject, value) {
    const port = await freePort();
    const args = [`--remote-debugging-port=${port}`, '--window-size=1280,860'];
    const options = { executablePath: BROWSER, viewport: null, args };
    const context = await chromium.launchPersistentContext(join(home, `person-${port}`), options);
    try {
      const opened = context.waitForEvent('page');
      const recording = errand.record({
        url,
        cdp: `http://127.0.0.1:${port}`,
        out: path,
        task: job.task(subject, value),
      });
      await recording.ready;
      await job.person(await opened, subject, value).finally(() => recording.stop());
      await recording.result;
    } finally {
      await context.close();
    }
  },
};
