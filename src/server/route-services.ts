import type { Batches } from './batches/batches.ts';
import type { Recorder } from './scripts/recorder.ts';
import type { Services } from './services.ts';

/** The services, and the long jobs that are built on them. */
export interface RouteServices extends Services {
  batches: Batches;
  recorder: Recorder;
}
