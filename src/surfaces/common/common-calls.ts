import type { Call } from './call.ts';
import { back } from './calls/back.ts';
import { click } from './calls/click.ts';
import { drag } from './calls/drag.ts';
import { find } from './calls/find.ts';
import { inspect } from './calls/inspect.ts';
import { press } from './calls/press.ts';
import { read } from './calls/read.ts';
import { scroll } from './calls/scroll.ts';
import { type } from './calls/type.ts';
import { wait } from './calls/wait.ts';
import type { Driver, Traits } from './driver.ts';

/** The calls of every surface. Each is described by the prompt `actions/<name>`. */
const COMMON_CALLS = [click, type, press, scroll, drag, wait, back, find, read, inspect];

export const commonCalls = (traits: Traits): Call<Driver>[] => COMMON_CALLS.map((define) => define(traits));
