import { type Command, InvalidArgumentError } from 'commander';
import { findPlaces } from '../../config/places.ts';
import { ErrandError } from '../../core/errors.ts';
import type { EventOf, RunEvent } from '../../core/events.ts';
import { readJournal, runFolder } from '../../runs/journal.ts';
import { findRun, listRuns } from '../../runs/list-runs.ts';
import { print, printJson, printTable } from '../output.ts';
import { showEvent } from '../show-event.ts';
import { defineExport } from './runs-export.ts';
import { defineOutcomes } from './runs-outcomes.ts';
import { definePrune } from './runs-prune.ts';

function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(text);
}

/** A request exactly as it was sent, then the file that each stretch of it came from. */
function printRequest({ role, messages, sources }: EventOf<'asked'>): void {
  print(`===== request to ${role} =====`);
  for (const [index, { role: speaker, content }] of messages.entries()) {
    print(`----- message ${index + 1}: ${speaker} -----\n${content}`);
  }
  print('===== where it came from =====');
  const rows = messages.flatMap(({ content }, index) => {
    let offset = 0;
    const lineAt = (position: number) => content.slice(0, position).split('\n').length;
    return (sources[index] ?? []).flatMap(({ file, length }) => {
      const text = content.slice(offset, offset + length);
      const first = lineAt(offset + text.length - text.trimStart().length);
      const last = lineAt(offset + text.trimEnd().length);
      offset += length;
      return text.trim()
        ? [[`message ${index + 1}`, first === last ? `line ${first}` : `lines ${first}-${last}`, file]]
        : [];
    });
  });
  for (const [place, lines, file] of rows) print(`${place}, ${lines}: ${file}`);
}

function printEvents(events: RunEvent[], inFull: boolean): void {
  for (const event of events) {
    if (event.type === 'started') print(`Task: ${event.task}\nModel: ${event.model}`);
    if (event.type === 'ended') print(`Answer: ${event.result.answer}`);
    if (event.type === 'asked' && inFull) printRequest(event);
    if (event.type === 'replied' && inFull) print(`===== reply from ${event.role} =====\n${event.text}\n=====`);
    if (event.type === 'recorded') {
      for (const text of event.consoleErrors) print(`      Console error: ${text}`);
      for (const { url, reason } of event.failedRequests) print(`      Failed request: ${url} (${reason})`);
    }
    for (const [text] of showEvent(event)) print(text);
  }
}

export function define(command: Command): void {
  const { home } = findPlaces(process.env);
  command
    .command('list')
    .description('list runs, newest first')
    .option('--json', 'print them as JSON')
    .option('--limit <N>', 'list only the newest N', positiveInteger)
    .action(({ json, limit }) => {
      const runs = listRuns(home, { limit });
      if (json) return printJson(runs);
      if (runs.length === 0) return print('No runs yet. Try: errand demo');
      printTable([
        ['RUN', 'STATUS', 'STEPS', 'TASK'],
        ...runs.map(({ run, status, steps, task }) => [run, status, String(steps), task]),
      ]);
    });

  command
    .command('show')
    .description("print a run's steps, or exactly what one step sent")
    .argument('<run>', 'its id, the start or end of it, or "last"')
    .option(
      '--step <N>',
      'print the requests and replies of this step, and the file that each part came from',
      positiveInteger,
    )
    .option('--json', 'print the events as JSON')
    .action((name: string, { step, json }) => {
      const run = findRun(home, name);
      const all = readJournal(home, run);
      const events = step ? all.filter((event) => event.step === step && event.type !== 'ended') : all;
      if (step && events.length === 0) {
        throw new ErrandError('input', `Run ${run} has no step ${step}; its last is ${all.at(-1)?.step ?? 0}.`);
      }
      if (json) return printJson(events);
      printEvents(events, Boolean(step));
      if (!step) print(`Files: ${runFolder(home, run)}`);
    });

  defineExport(command, home);
  defineOutcomes(command, home);
  definePrune(command, home);
}
