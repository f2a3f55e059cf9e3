import { readJournal } from '../runs/journal.ts';

export interface StepRecord {
  number: number;
  screen: string;
  thought: string;
  /** Its calls or, if it had none that could be read, the whole reply. */
  action: string;
  results: string[];
}

export interface RunRecord {
  task: string;
  steps: StepRecord[];
  /** The prompt files that its requests were made of. */
  files: Set<string>;
}

/** A run as its journal tells it; empty if there is none. */
export function readSteps(home: string, run: string | undefined): RunRecord {
  const record: RunRecord = { task: '', steps: [], files: new Set() };
  for (const event of run ? readJournal(home, run) : []) {
    if (event.type === 'started') record.task = event.task;
    if (event.type === 'observed') {
      record.steps.push({ number: event.step, screen: event.screen, thought: '', action: '', results: [] });
    }
    if (event.type === 'asked') for (const { file } of event.sources.flat()) record.files.add(file);
    const step = record.steps.at(-1);
    if (!step) continue;
    if (event.type === 'replied' && event.role === 'agent') step.action = event.text;
    if (event.type === 'decided') Object.assign(step, { thought: event.thought, action: event.calls.join('\n') });
    if ((event.type === 'called' || event.type === 'advised') && event.text) step.results.push(event.text);
  }
  return record;
}
