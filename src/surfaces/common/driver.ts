import type { Effect } from '../../core/action.ts';
import type { Point, Screen } from '../../core/screen.ts';
import type { ControlTest } from './controls.ts';
import type { Direction } from './directions.ts';
import type { HeldKey, Keyboard } from './keys.ts';

/** A control's id, or a point of the screenshot. */
export type Place = number | Point;

/** Resolves once the surface has settled. Rejects with an `ActionError` if the work was not done. */
export type Outcome = Promise<Effect | undefined>;

/** By default, one click of the left button. */
export interface Click {
  button?: 'left' | 'right';
  count?: number;
  held?: HeldKey[];
}

/** What every surface can do. The common calls are written over this. */
export interface Driver {
  click(place: Place, held: HeldKey[]): Outcome;
  /** Replaces a field's content, or adds to its end. `parseTyping` says what line breaks in `text` mean. */
  type(place: Place, text: string, append: boolean): Outcome;
  /** `screen` is redacted: a value that it hides stays hidden. */
  inspect(id: number, screen: Screen): Outcome;
  /** Sends keys to a control, or else to whichever has the focus. */
  press(keys: string, id?: number): Outcome;
  /** Scrolls the area at `place`, or else the main one. */
  scroll(direction: Direction, place?: Place): Outcome;
  drag(from: Place, to: Place): Outcome;
  wait(ms: number): Outcome;
  back(): Outcome;
  find(text: string): Outcome;
  /** Parts are counted from 1. */
  read(part: number): Outcome;
}

/** What is known of a surface before it is opened, so that its calls can be listed with no browser or device. */
export interface Traits {
  keyboard: Keyboard;
  /** The controls that a decoding grammar offers for each kind of call. */
  fits: Record<'click' | 'type' | 'scroll' | 'drag', ControlTest>;
  /** Whether such a call can be of use on a screen. By default it can. */
  offers?: Partial<Record<'scroll' | 'back' | 'read', (screen: Screen) => boolean>>;
  /** It scrolls by swiping, which also moves a slider and may dismiss a row. */
  swipes?: boolean;
}
