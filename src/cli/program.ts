import { Command, CommanderError } from 'commander';
import { packageVersion } from '../util/package-root.ts';
import { COMMANDS } from './commands.ts';
import { EXIT, reportFailure } from './exit.ts';

const program = new Command('errand')
  .description('Does a task, given in plain language, in a browser, on an Android phone or on a desktop.')
  .version(packageVersion())
  .showHelpAfterError('Add --help to see what is possible.')
  .exitOverride();

try {
  const [first, second] = process.argv.slice(2);
  for (const [name, { summary, load }] of Object.entries(COMMANDS)) {
    const command = program.command(name).summary(summary).description(summary);
    // Only the command in use is loaded, which keeps start-up quick.
    if (name === (first === 'help' ? second : first)) (await load()).define(command);
  }
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  else process.exitCode = reportFailure(error);
}
