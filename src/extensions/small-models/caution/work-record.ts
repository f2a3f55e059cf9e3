import type { CallResult } from '../../../agent/call-result.ts';
import type { History } from '../../../agent/history.ts';
import type { Sent } from '../../../core/request.ts';
import type { Screen } from '../../../core/screen.ts';
import { shorten } from '../../../util/text.ts';

const CALLS_TOLD = 5;
const MAX_SCREENS = 200;

export const NEXT_TRY =
  'Try again with the words that the screen uses, start nearer to the place, or add --fallback-model MODEL.';

/** Why a claim does not stand, for the user. It is final if more work could only do a thing twice. */
export interface Fault {
  reason: string;
  isFinal?: boolean;
}

export const textOfScreen = ({ title, location, front, nodes }: Screen): string =>
  [title, location, front?.text, ...nodes.flatMap(({ name, value }) => [name, value])].join('\n');

/** What a run has done and seen. */
export class WorkRecord {
  screens: Screen[] = [];
  readonly results: CallResult[];

  constructor({ steps }: History) {
    this.results = steps.flatMap(({ results }) => results);
  }

  see(screen: Screen): void {
    if (this.screens.at(-1) !== screen) this.screens = [...this.screens.slice(-MAX_SCREENS), screen];
  }

  add(result: CallResult): void {
    this.results.push(result);
  }

  /** The calls that worked and could have changed something. */
  get deeds(): CallResult[] {
    return this.results.filter(({ ok, bound }) => ok && bound && !bound.action.ends && bound.action.effect !== 'read');
  }

  get sent(): Sent[] {
    return this.results.flatMap(({ sent }) => sent.filter(({ isBeacon }) => !isBeacon));
  }

  /** All that was typed or chosen, and the names of the controls that were used. */
  get entered(): string {
    const partsOf = ({ bound, call }: CallResult) => [
      call,
      ...Object.values(bound?.args ?? {}),
      ...[...(bound?.targets.values() ?? [])].map(({ name }) => name),
    ];
    return this.deeds.flatMap(partsOf).join('\n');
  }

  get summary(): string {
    const calls = this.deeds.slice(-CALLS_TOLD).map(({ call }) => shorten(call, 100));
    const last = this.screens.at(-1);
    const done = calls.length > 0 ? `Done so far: ${calls.join(', ')}.` : 'Nothing was changed.';
    return last ? `${done} Last seen: "${last.title}" (${last.location}).` : done;
  }
}
