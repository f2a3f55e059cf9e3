import { isDeepStrictEqual } from 'node:util';
import type { Command } from 'commander';
import { isEmbedded } from '../../models/model-spec.ts';
import { DEMO_TASK, RESERVATIONS, type Reservation, serveDemoSite } from '../../server/demo-site.ts';
import { ensureBrowser } from '../../surfaces/browser/install-browser.ts';
import { type Context, withContext } from '../context.ts';
import { EXIT, exitCodeOf } from '../exit.ts';
import { print } from '../output.ts';
import { addSettingFlags } from '../setting-flags.ts';
import { watchRun } from '../watch-run.ts';

const WANTED = RESERVATIONS.map((one) => (one.name === 'Maya Lind' ? { ...one, bike: 'Tandem' } : one));

const listed = (reservations: Reservation[]): string =>
  reservations.map(({ name, bike, day }) => `${name} (${bike}, ${day})`).join(', ');

async function demonstrate(
  { errand, resources, setup, terminal }: Context,
  { url, reservations }: { url: string; reservations: Reservation[] },
  flags: { model?: string; fallbackModel?: string },
): Promise<number> {
  await ensureBrowser(setup.settings, { cache: resources.environment.places.cache, reporter: terminal });
  terminal.line(`Task: ${DEMO_TASK}`, 'bold');
  // A hosted model in the user's settings is not an order to spend its key on a demo.
  const model = flags.model || isEmbedded(setup.settings.model) ? undefined : 'local';
  const fallbackModel = flags.fallbackModel ?? 'none';
  const workspace = await errand.open({ url, model, fallbackModel, surface: 'browser', memory: 'none', maxSteps: 12 });
  const result = await watchRun(workspace, DEMO_TASK, terminal);
  if (result.error || result.cause === 'interrupted') {
    terminal.line(`errand: ${result.answer}`, 'red');
    return exitCodeOf(result);
  }
  if (result.status === 'done' && isDeepStrictEqual(reservations, WANTED)) {
    print(`Done, and checked in the site's own records: ${listed(reservations)}.`);
    terminal.notice('Now try your own: errand run "…" --url ADDRESS (in a checkout: npm start -- run …)');
    return EXIT.done;
  }
  print(`Not done: the run ended ${result.status} ("${result.answer}"), and the site holds ${listed(reservations)}.`);
  return EXIT.failed;
}

export function define(command: Command): void {
  addSettingFlags(command, 'Model', 'browser', 'headed', 'profile', 'prompts', 'record').action(async (flags) => {
    const site = await serveDemoSite();
    try {
      await withContext(command, async (context) => {
        process.exitCode = await demonstrate(context, site, flags);
      });
    } finally {
      site.close();
    }
  });
}
