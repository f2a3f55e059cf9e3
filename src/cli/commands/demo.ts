import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { isDeepStrictEqual } from 'node:util';
import type { Command } from 'commander';
import { packagePath } from '../../core/package-root.ts';
import { isEmbedded } from '../../models/model-spec.ts';
import { ensureBrowser } from '../../surfaces/browser/install-browser.ts';
import { type Context, withContext } from '../context.ts';
import { EXIT, exitCodeOf } from '../exit.ts';
import { print } from '../output.ts';
import { addSettingFlags } from '../setting-flags.ts';
import { watchRun } from '../watch-run.ts';

async function demonstrate(
  { errand, resources, setup, terminal }: Context,
  url: string,
  askedForModel: boolean,
): Promise<number> {
  const { task, expect } = JSON.parse(readFileSync(packagePath('demo', 'task.json'), 'utf8'));
  await ensureBrowser(setup.settings, { cache: resources.around.places.cache, reporter: terminal });
  terminal.line(`Task: ${task}`, 'bold');
  // A hosted model in the user's settings is not an order to spend its key on a demo.
  const model = askedForModel || isEmbedded(setup.settings.model) ? undefined : 'local';
  const workspace = await errand.open({ url, model, surface: 'browser', maxSteps: 12 });
  const result = await watchRun(workspace, task, terminal);
  if (result.error || result.cause === 'interrupted') {
    terminal.line(`errand: ${result.answer}`, 'red');
    return exitCodeOf(result);
  }
  const held = await workspace.evaluate('window.reservations');
  if (result.status === 'done' && isDeepStrictEqual(held, expect)) {
    print(`Done, and checked on the page, which holds ${JSON.stringify(held)}.`);
    terminal.notice('Now try your own: errand run "…" --url ADDRESS (in a checkout: npm start -- run …)');
    return EXIT.done;
  }
  print(
    `Not done: the run ended ${result.status}, and the page holds ${JSON.stringify(held)}, for ${JSON.stringify(expect)}.`,
  );
  return EXIT.failed;
}

export function define(command: Command): void {
  addSettingFlags(command, 'Model', 'browser', 'headed', 'profile', 'prompts', 'record').action(async ({ model }) => {
    const page = readFileSync(packagePath('demo', 'bookings.html'));
    const site = createServer((_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(page));
    await once(site.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(site.address() as AddressInfo).port}/`;
    try {
      await withContext(command, async (context) => {
        process.exitCode = await demonstrate(context, url, model !== undefined);
      });
    } finally {
      site.close();
    }
  });
}
