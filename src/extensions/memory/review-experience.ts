import { memoryPath } from '../../retrieval/store-paths.ts';
import { readJournal } from '../../runs/journal.ts';
import { Memory } from './memory.ts';
import { workedExample } from './worked-example.ts';

/** Once a check or the user has judged a run, its store gains it as a worked example, or takes its success back. */
export function reviewExperience(home: string, run: string, good: boolean): void {
  const events = readJournal(home, run);
  const {
    memory: name,
    freezeMemory,
    scratchMemory,
  } = events.find((event) => event.type === 'started')?.settings ?? {};
  const path = typeof name === 'string' && memoryPath(home, name);
  if (!path || freezeMemory || scratchMemory) return;
  const memory = new Memory(path);
  try {
    const example = good && workedExample(events);
    if (example) memory.save(example);
    if (!good) memory.retract(run);
  } finally {
    memory.close();
  }
}
