#!/usr/bin/env node
import { reportFailure } from './exit.ts';
import { act, plainAct } from './shell/act.ts';

// A reader that has had enough, as `head` has, is no fault.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

const calls = plainAct(process.argv.slice(2));
(calls ? act(...calls) : import('./program.ts')).catch((error) => {
  process.exitCode = reportFailure(error);
});
