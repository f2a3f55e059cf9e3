import type { TaskReading } from './task-reading.ts';
import type { WordKind } from './word-lists.ts';

const CLAUSE_BREAK = /[.;!?](?:\s|$)|, |\b(?:and then|and|then)\b /;
const REQUESTING: WordKind[] = [
  'deleting',
  'creating',
  'editing',
  'replying',
  'switching',
  'requesting',
  'acting',
  'typing',
];

export const opensWith = (clause: string, kind: WordKind, task: TaskReading): boolean =>
  clause.toLowerCase().startsWith(task.findKind(clause, kind)?.word ?? '\0');

/** The task's clauses that start with a verb that changes something. */
export const requestsOf = (task: TaskReading): string[] =>
  task.outsideQuotes
    .split(CLAUSE_BREAK)
    .map((clause) => clause.trim().replace(/^((please|also|then|so|(can|could|would) you)\s+)+/i, ''))
    .filter((clause) => REQUESTING.some((kind) => opensWith(clause, kind, task)));
