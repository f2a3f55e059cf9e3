import { join } from 'node:path';
import { appendJsonLine, readJsonLines, refuseNewerFormat } from '../../util/json-lines.ts';

const VERSION = 1;

/** One finished task of a conversation. It holds all that later prompts need, so it outlives its run's journal. */
interface Turn {
  run: string;
  task: string;
  status: string;
  answer: string;
  /** Where the surface was left. */
  location: string;
  steps: { thought: string; results: { call: string; text: string }[] }[];
}

const pathOf = (home: string, name: string): string => join(home, 'sessions', `${name}.jsonl`);

export function readConversation(home: string, name: string): Turn[] {
  const path = pathOf(home, name);
  const turns = readJsonLines<Turn & { version: number }>(path).map(({ version, ...turn }) => {
    refuseNewerFormat(path, version, VERSION);
    return turn;
  });
  // A run that was resumed has ended more than once.
  return turns.filter((turn, index) => turns.findLastIndex(({ run }) => run === turn.run) === index);
}

export const addTurn = (home: string, name: string, turn: Turn): void =>
  appendJsonLine(pathOf(home, name), { version: VERSION, ...turn });
