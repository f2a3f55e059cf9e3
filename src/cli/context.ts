import type { Command } from 'commander';
import type { Errand } from '../errand.ts';
import { mergeOptions, type RunOptions } from '../runtime/options.ts';
import { Resources, type Setup } from '../runtime/resources.ts';
import { EXIT } from './exit.ts';
import { settingsFromFlags } from './setting-flags.ts';
import { Terminal } from './terminal.ts';

/** What a command works with. Nothing is started until it is used. */
export interface Context {
  errand: Errand;
  resources: Resources;
  /** The settings and prompt layers that the flags, the environment and the files come to. */
  setup: Setup;
  terminal: Terminal;
  /** Aborts at Ctrl-C or SIGTERM. */
  signal: AbortSignal;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const GRACE_MS = 10_000;

/** Runs a command's work, and cleans up however it ends. A second Ctrl-C does not wait for that. */
export async function withContext(
  command: Command,
  work: (context: Context) => unknown,
  {
    terminal = new Terminal(),
    windDownMs = 0,
    warmUp = false,
    ...more
  }: RunOptions & { terminal?: Terminal; windDownMs?: number; warmUp?: boolean } = {},
): Promise<void> {
  const interrupt = new AbortController();
  const { signal } = interrupt;
  const onSignal = () => {
    if (signal.aborted) process.exit(EXIT.interrupted);
    interrupt.abort();
    setTimeout(() => process.exit(EXIT.interrupted), windDownMs + GRACE_MS).unref();
  };
  const resources = new Resources({ reporter: terminal });
  const options = mergeOptions<RunOptions>({ ...settingsFromFlags(command), signal }, more);
  let errand: Errand | undefined;
  for (const name of SIGNALS) process.on(name, onSignal);
  try {
    const setup = resources.configure(options);
    // The browser then starts while most of our code loads.
    if (warmUp) await resources.warmUp(setup);
    errand = new (await import('../errand.ts')).Errand(resources, options);
    await work({ errand, resources, setup, terminal, signal });
  } finally {
    terminal.close();
    await (errand ?? resources).close();
    for (const name of SIGNALS) process.off(name, onSignal);
  }
}
