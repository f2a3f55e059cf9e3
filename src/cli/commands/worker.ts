import { type Command, Option } from 'commander';
import { queueKey } from '../../batch/fleet/seal.ts';
import { workForQueue } from '../../batch/fleet/work-for-queue.ts';
import { rowsAtOnce } from '../../batch/rows-at-once.ts';
import type { SettingOptions } from '../../runtime/options.ts';
import { CATALOG } from '../../runtime/settings.ts';
import { plural } from '../../util/text.ts';
import { concurrencyOption, numberFrom } from '../batch-flags.ts';
import { withContext } from '../context.ts';
import { addSettingFlags, settingsFromFlags } from '../setting-flags.ts';
import { keepHeapSteady } from '../steady-heap.ts';

const THE_BATCH_DECIDES = ['url', 'out', 'session', 'saveAs', 'prompts', 'profile', 'schema', 'rowSchema'];

export function define(command: Command): void {
  keepHeapSteady();
  command
    .addOption(new Option('--queue <URL>', 'the PostgreSQL database').env('ERRAND_QUEUE').makeOptionMandatory())
    .addOption(concurrencyOption())
    .option(
      '--drain <SECONDS>',
      'after SIGTERM, how long rows may go on before they are handed back',
      numberFrom(0, 86_400),
      20,
    )
    .option(
      '--lease <SECONDS>',
      'how long this worker may be silent before its rows go to another',
      numberFrom(1, 3600),
      30,
    );
  const keys = [...CATALOG.schemas.keys()].filter((key) => !THE_BATCH_DECIDES.includes(key));
  addSettingFlags(command, ...(keys as (keyof SettingOptions)[])).action(({ queue, concurrency, drain, lease }) =>
    withContext(
      command,
      async ({ errand, setup, terminal, signal }) => {
        const { settings, environment } = setup;
        const atOnce = rowsAtOnce(concurrency, settings, false);
        // A worker without its browser or device must take no rows.
        await (await errand.open()).close();
        await workForQueue({
          queue,
          drain,
          lease,
          errand,
          signal,
          concurrency: atOnce,
          surface: settings.surface,
          home: environment.places.home,
          flags: settingsFromFlags(command),
          as: settings.as,
          key: queueKey(environment.env),
          reporter: terminal,
          onResult: ({ run, status, steps }) =>
            terminal.line(`${run || 'A row'} ${status} after ${plural(steps, 'step')}`),
        });
      },
      { windDownMs: drain * 1000 },
    ),
  );
}
