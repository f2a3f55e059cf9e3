import type { RunContext } from '../../../agent/run-context.ts';
import type { TaskReading } from '../guide/task-reading.ts';
import type { Driver } from './driver.ts';
import type { Likeness } from './likeness.ts';
import type { SiteMap } from './site-map.ts';

/** What every part of an exploration works with. */
export interface Toolkit {
  run: RunContext;
  /** The task without its sign-in. */
  task: TaskReading;
  /** The task's own text, without its sign-in. */
  text: string;
  likeness: Likeness;
  driver: Driver;
  siteMap: SiteMap;
}

/** What a goal came to: a sentence or an answer, and the line of a page that shows it. */
export interface Proof {
  answer: string;
  seen: { url: string; text: string }[];
}
