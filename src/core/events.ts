import type { Ending } from './action.ts';
import type { ErrorKind } from './errors.ts';
import type { ChatMessage, ModelWait, Usage } from './model.ts';
import type { Sent } from './request.ts';
import type { Evidence } from './surface.ts';

/** Why a run ended, where that was not the agent's own word. */
export type Cause = 'max-steps' | 'max-time' | 'max-tokens' | 'max-cost' | 'stuck' | 'script' | 'interrupted' | 'error';

/** One part of a plan. */
export interface Subgoal {
  /** Never reused in a run. */
  id: number;
  goal: string;
  /** It is done by the scripter, not on the screen. */
  offScreen: boolean;
  /** The executor's actions are Python, as under the strategy `code`. */
  python?: boolean;
  /** The ids of the subgoals that it depends on. */
  after: number[];
  status: 'pending' | 'active' | 'done' | 'failed';
  /** What it found, or why it failed. */
  result?: string;
}

export interface Note {
  text: string;
  /** A later note with the same key replaces this one. */
  key?: string;
  /** The location of the screen that it was written on. */
  source: string;
  /** In milliseconds since 1970. */
  expires?: number;
}

/** A collected row, by column. */
export type Row = Record<string, string | number | boolean | null>;

/** A line of a screen, or of what `read` or `find` gave. `url` is the screen's location. */
export interface SeenLine {
  step: number;
  url: string;
  text: string;
}

export interface RunEvidence {
  /** The form submissions, and requests other than GET, that calls started. `status` is null with no answer. */
  sent: { step: number; method: string; url: string; status: number | null }[];
  /** The lines that hold the answer's values. */
  seen: SeenLine[];
}

export const noEvidence = (): RunEvidence => ({ sent: [], seen: [] });

/** A stored result may be from before results had evidence. */
export const withEvidence = (stored: RunResult): RunResult => ({
  ...stored,
  evidence: stored.evidence ?? noEvidence(),
});

export interface RunResult<Data = unknown> {
  run: string;
  status: Ending['status'] | 'stopped';
  /** The agent's answer, its reason or its question; with a `cause`, a sentence that explains it. */
  answer: string;
  data?: Data;
  /** The fields of the schema that were not found, such as `items.2.price`. */
  missing?: string[];
  /** How many rows were collected, and either the file that holds them or the rows. */
  collected?: { count: number; file?: string; rows?: Row[] };
  evidence: RunEvidence;
  steps: number;
  usage: Usage;
  cause?: Cause;
  /** With the cause `error`: whose fault it was. */
  error?: ErrorKind | 'internal';
  /** The paths of the files that the run downloaded. */
  downloads?: string[];
  /** In a live experiment, the variant that the run got. */
  variant?: string;
  /** A part of what a script gave is from its recording, and was not read afresh. */
  old?: boolean;
  /** The path of the script as healing has mended it. */
  mended?: string;
  /** The name of the kept script that did the task. */
  skill?: string;
  /** It is not done, but had sent something that may have taken effect, so it is not safe to run again. */
  mayHaveActed?: boolean;
  /** A script stopped at a sign-in page that it did not expect. */
  signedOut?: boolean;
}

/** A stretch of a message, and the prompt file that it came from. */
interface PromptSpan {
  file: string;
  length: number;
}

/** A control as a call met it: enough to find it again once its id means nothing. */
export interface Target {
  id: number;
  role: string;
  name: string;
  near?: string;
  /** No text told it from another of its name. */
  ambiguous?: boolean;
  checked?: boolean;
}

interface Opening {
  run: string;
  task: string;
  model: string;
  promptVersion: string;
  /** The layers that make the prompts differ from the default ones, in words. */
  promptLayers?: string;
  settings: Record<string, unknown>;
  /** The settings that were given but are not stored, as they may hold a credential. */
  withheld?: string[];
}

interface EventData {
  started: Opening;
  /** The run goes on in the same journal, after a crash or an `ended`. */
  resumed: Opening;
  /** The fallback model takes the run over. `resumed`: it had done so before the run broke off. */
  switched: { from: string; to: string; why: 'stuck' | 'unsure' | 'error' | 'resumed'; reason: string };
  observed: { location: string; screen: string };
  /** Code that searches a site has loaded this page. */
  visited: { location: string; title: string };
  /** `role` is `agent` for the acting model. */
  asked: {
    role: string;
    messages: ChatMessage[];
    sources: PromptSpan[][];
    /** How long a step's prompt took to build. */
    ms?: number | undefined;
    picture?: { width: number; height: number };
  };
  /** Between `asked` and `replied`, once for each try that failed. */
  waiting: { role: string } & ModelWait;
  replied: { role: string; text: string; usage: Usage; ms: number };
  decided: { thought: string; calls: string[] };
  /** Where `at(description)` was found, in the coordinates of the screen's bounds. Its `calling` follows. */
  grounded: { description: string; x: number; y: number };
  /** Written before the surface is touched, so a call with no `called` may or may not have happened. */
  calling: { call: string; targets: Target[]; sends?: boolean };
  /** `code` is the name of the prompt that explains a failure, and `movedTo` the new location, if it is one. */
  called: {
    call: string;
    ok: boolean;
    changed: boolean;
    text: string;
    code?: string;
    ms: number;
    movedTo?: string;
    /** What has left since the call before. Absent where requests cannot be seen. */
    sent?: Pick<Sent, 'method' | 'url' | 'status'>[];
    /** It also reached a server by GET or through a socket. */
    talked?: boolean;
  };
  /** The reply could not be used, or the agent was warned. */
  advised: { text: string; code: string };
  /** The whole plan, at each change to the subgoals `ids`. The last such event is its state. */
  planned: { change: 'written' | 'linked' | 'began' | 'ended'; subgoals: Subgoal[]; ids: number[] };
  /** What the evaluator or the reflector made of the work. */
  judged: { role: string; verdict: string; reason: string };
  /** From now on, prompts leave out this many of the first steps, and have the summary for them. */
  folded: { steps: number; summary: string };
  noted: Note;
  /** Only the rows that are new. `marks` tell apart those of a table that had more columns than were kept. */
  collected: { columns: string[]; rows: Row[]; location?: string; marks?: string[] };
  /** Python that a model wrote as `role`, and what the model is told of its output. */
  computed: { role: string; code: string; ok: boolean; text: string };
  /** The run is a script's, with these values for its parameters. */
  scripted: { source: string; path?: string; values: Record<string, string>; heal: boolean };
  /** After a crash, the script can go on at this line and address. */
  reached: { line: number; address: string; variables: Record<string, string | number>; old: boolean };
  /** The script's call no longer fits, and the agent takes over. Only a plain script has `variables`. */
  misfit: { line: number; call: string; reason: string; variables?: Record<string, string | number> };
  /** The task has the shape of this kept script's, which is played with these values. */
  matched: { skill: string; values: Record<string, string> };
  /** In a recording, the person marked this text of the latest screen. */
  marked: { as: 'result' | 'check'; text: string };
  /** In a recording, the person did what no call would do again. If it `matters`, the job is not done without it. */
  missed: { text: string; matters: boolean };
  steered: { text: string };
  recorded: Evidence & { screenshot?: string };
  ended: { result: RunResult };
}

export type EventBody = { [Type in keyof EventData]: { type: Type } & EventData[Type] }[keyof EventData];

/** `at` is in milliseconds since 1970. `step` counts from 1, and is 0 before the first. */
export type RunEvent = EventBody & { at: number; step: number };

export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>;

export type Emit = (event: EventBody) => void;
