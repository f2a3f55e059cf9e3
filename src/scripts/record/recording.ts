import type { Resources } from '../../runtime/resources.ts';
import type { Recorded, RecordOptions } from './record.ts';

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
