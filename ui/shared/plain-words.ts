import type { RunResult } from '../../src/core/events.ts';
import type { FieldFault } from '../../src/server/field-faults.ts';

/** What the screens call a setting, or a field of a request. Any other is called by its own name, in words. */
const LABELS: Record<string, string> = {
  url: 'Start address',
  maxSteps: 'Most steps',
  maxTime: 'Most seconds',
  maxTokens: 'Most tokens',
  maxCost: 'Most dollars',
  budget: 'Most dollars in all',
  concurrency: 'Rows at once',
  allowHost: 'Allowed hosts',
  confirmSubmit: 'Ask before a form is sent',
  confirmWords: 'Ask before these words',
  readOnly: 'Only read, change nothing',
  verify: 'Check a claim of success',
  record: 'Keep screenshots',
  headed: 'Show the browser window',
  learn: 'Learn from this run',
  heal: 'Let the model repair the script',
  as: 'Sign-in',
  saveAs: 'Save the sign-in as',
  signIn: 'Script that signs in',
  session: 'Conversation',
  collect: 'Result',
  schema: 'Fields',
  rowSchema: 'Columns',
  note: 'Guidance',
  baseUrl: 'Model’s address',
  cdp: 'Attached browser',
  allowPath: 'Files to upload from',
};

/** The screens have a field for these too. */
const PLAIN_FIELDS = 'task name model surface profile memory knowledge strategy experiment subject sheet encoding';

const inWords = (key: string): string => key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

export const labelOf = (key: string): string =>
  Object.hasOwn(LABELS, key) ? String(LABELS[key]) : inWords(key).replace(/^./, (first) => first.toUpperCase());

export const faultInWords = ({ field, text }: FieldFault): string => `“${labelOf(field)}” ${text}.`;

function settingInWords(flag: string): string {
  const key = flag.replace(/^no-/, '').replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
  const isOnScreen = Object.hasOwn(LABELS, key)
    ? !/^(baseUrl|cdp|allowPath)$/.test(key)
    : PLAIN_FIELDS.split(' ').includes(key);
  return isOnScreen ? `“${labelOf(key)}”` : `the server’s setting “${labelOf(key)}”`;
}

/** Advice that is followed in another way on a screen than in a terminal. */
const ADVICE: [RegExp, string][] = [
  [/Raise it with --(max-\w+)\./g, 'Resume to go on, or run it again with a higher --$1.'],
  [
    /, or use --model local, which needs none/g,
    ' where the server starts, or choose the model “local”, which needs none',
  ],
  [/Run "errand login URL --as [^"]*"\./g, 'Run a task that signs in, with a name under --save-as.'],
  [/Collect rows with --out/g, 'Ask for rows under --collect'],
  [/Say where its rows go: --out FILE or, in a batch, --collect\./g, 'Ask for rows under --collect.'],
  [/Give --set (\S+)=VALUE\./g, 'Fill it in.'],
  [/--set (\S+): the run has/g, 'For “$1”, the run has'],
  [/The script of --sign-in/g, 'The script that signs in'],
  [/ \(--(as|sign-in)\)/g, ''],
  [/, or let the agent finish with "errand resume [^"]*"/g, ''],
  [/, as in --task /g, ' in a line such as # task: '],
  [/, as from "runs export"/g, ''],
  [/\bThe option "(\w+)"/g, '--$1'],
  [/ To add yours beside the others, use "errand behaviour add[^"]*";.*/g, ''],
  [/Compare them with "errand prompts diff [^"]*", then set/g, 'Compare yours with the version below, then set'],
  [/"errand prompts list" names those that exist\./g, 'The list of prompts names those that exist.'],
  [/, or put it in a file and use "errand knowledge add"/g, ', or add it as a document under Knowledge'],
  [/Give --var \S+=VALUE\./g, 'Give it one in the suite’s file.'],
  [/, or give --var port=N/g, ''],
  [/, let "errand demo" install one, or name it in ERRAND_BROWSER/g, ', and start the server again'],
  [
    /(?<=^|\. )[^.!?]*"errand (tools|secrets|trust)[^"]*"[^.!?]*[.!?]?/g,
    'That has to be set up where the server was started.',
  ],
  [/with a code from "errand extension"/g, 'with a new code'],
  [/^script:(\d+):/, 'Line $1:'],
  [/ ?[^.!?]*"errand [a-z][^"]*"[^.!?]*[.!?]?/g, ''],
];

/** A flag, with its placeholder if it has one. What stands in quotes is somebody's own text, and is passed over. */
const FLAG = /"[^"]*"|(?<=^|[\s(])--([a-z][a-zA-Z-]*)(?![\w=-])( [A-Z]{2,}\b)?/g;

/** One of Errand's own messages, which are written for a terminal too, with no flag and no command left in it. */
export function plainWords(message: string): string {
  const advised = ADVICE.reduce((text, [pattern, words]) => text.replace(pattern, words), message).trim();
  return (advised || message)
    .replace(FLAG, (found, flag: string | undefined) => (flag ? settingInWords(flag) : found))
    .replace(/(^|[.!?] )the server’s/g, '$1The server’s');
}

/** An answer is the agent's or a page's text, and stays as it is, unless it is Errand's reason for ending the run. */
export const answerOf = ({ answer = '', status }: Partial<Pick<RunResult, 'answer'>> & { status?: string }): string =>
  status === 'done' ? answer.replace(/^\[old\] /, 'As recorded, not read afresh: ') : plainWords(answer);
