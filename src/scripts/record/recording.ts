import type { RunOptions } from '../../runtime/options.ts';
import type { Resources } from '../../runtime/resources.ts';

export interface RecordOptions extends RunOptions {
  /** The file to write the script to. */
  out?: string | undefined;
  /** The job in words, with the values that will be used, such as "Deactivate Maya Lind". */
  task?: string | undefined;
  /** Names for values, each of which becomes a parameter wherever the job meets it. */
  values?: Record<string, string> | undefined;
  /** Gets all the steps so far, a line each. The latest may still change, as when a click becomes a double click. */
  onSteps?(lines: string[]): void;
}

export interface Recorded {
  /** The script, and the run that it is an export of. Both are absent if the person did nothing. */
  script?: string;
  run?: string;
  steps: number;
  /** What the person did that the script does not. */
  missed: string[];
}

/** A person at work in a browser, being recorded. */
export interface Recording {
  /** Resolves once the page is open and what is done in it counts. Rejects if the recording could not start. */
  readonly ready: Promise<void>;
  /** Resolves after `stop`, or when the person has closed the tab or the browser. */
  readonly result: Promise<Recorded>;
  stop(): void;
}

export function startRecording(resources: Resources, options: RecordOptions): Recording {
  const stopper = new AbortController();
  const signal = AbortSignal.any([stopper.signal, resources.closed, ...(options.signal ? [options.signal] : [])]);
  let onReady = (): void => {};
  const begun = new Promise<void>((resolve) => {
    onReady = resolve;
  });
  const result = import('./record.ts').then(({ record }) => record(resources, options, { signal, onReady }));
  const ready = Promise.race([begun, result.then(() => {})]);
  // A caller may wait for either one alone.
  ready.catch(() => {});
  return { ready, result, stop: () => stopper.abort() };
}
