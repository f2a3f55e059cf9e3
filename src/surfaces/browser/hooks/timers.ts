import { author } from './authors.ts';
import {
  actionCause,
  BACKGROUND,
  type Cause,
  enter,
  extend,
  isLoadingAction,
  pendingWork,
  timesTaken,
} from './causes.ts';
import { WORK } from './channel.ts';
import { intercept } from './intercept.ts';

const SHORT_TIMER_MS = 1500;
/** A loading page sets many timers that show nothing. */
const SHORT_TIMER_ON_LOAD_MS = 500;
/** But one that does this is putting widgets in the place of what the page came with. */
const BUILDS_PAGE = /replace(With|Child)|(inner|outer)HTML\s*=|createElement|insertAdjacent/;
const LONGEST_CHAIN_MS = 2500;
/** A timer that repeats this fast is drawing an animation; a slower one is a clock or a poll. */
const ANIMATION_TICK_MS = 50;

type Kind = 'timeout' | 'interval' | 'frame' | 'idle';

/** What kind of work a new timer is, if the action should wait for it. */
function classify(kind: Kind, callback: unknown, delay: number): { cause: Cause; work: number } | undefined {
  const cause = actionCause();
  if (!cause || delay > SHORT_TIMER_MS || cause.delay + delay > LONGEST_CHAIN_MS) return undefined;
  const source = Function.prototype.toString.call(callback);
  if (isLoadingAction() && delay > SHORT_TIMER_ON_LOAD_MS && !BUILDS_PAGE.test(source)) return undefined;
  const step = `${delay} ${source.length} ${source.slice(0, 60)}`;
  // Every `await sleep()` has the same native callback, so one repeat does not make it a loop.
  const allowed = source.includes('[native code]') || delay <= ANIMATION_TICK_MS ? 2 : 1;
  const repeats = kind === 'interval' || timesTaken(cause, step) >= allowed;
  if (repeats && delay > ANIMATION_TICK_MS) return undefined;
  return { cause: extend(cause, step, delay), work: repeats ? WORK.animation : WORK.timer };
}

const keyOf = (kind: Kind, handle: unknown): unknown =>
  kind === 'frame' || kind === 'idle' ? `${kind} ${handle}` : handle;

function watch(kind: Kind, start: string, cancel: string): void {
  intercept(window, start, (call, args) => {
    const [callback, ...rest] = args;
    // Except while a page loads, what is put off until the browser is idle is not waited for.
    if (typeof callback !== 'function' || (kind === 'idle' && !isLoadingAction())) return call(...args);
    const awaited = classify(kind, callback, Number(rest[0]) || 0);
    const by = author();
    const handle = call(
      function (this: unknown, ...passed: unknown[]) {
        if (kind !== 'interval') pendingWork.delete(keyOf(kind, handle));
        enter(awaited?.cause ?? BACKGROUND, by);
        return Reflect.apply(callback, this, passed);
      },
      ...rest,
    );
    if (awaited) pendingWork.set(keyOf(kind, handle), awaited.work);
    return handle;
  });
  intercept(window, cancel, (call, args) => {
    pendingWork.delete(keyOf(kind, args[0]));
    return call(...args);
  });
}

export function watchTimers(): void {
  watch('timeout', 'setTimeout', 'clearTimeout');
  watch('interval', 'setInterval', 'clearInterval');
  watch('frame', 'requestAnimationFrame', 'cancelAnimationFrame');
  watch('idle', 'requestIdleCallback', 'cancelIdleCallback');
}
