import type { Message } from '../core/message.ts';
import type { Eyesight, Image } from '../core/model.ts';
import type { Point, Screen } from '../core/screen.ts';

/** A picture of a screen, and what its reader is told of it or of its absence. */
export interface Illustration {
  image?: Image;
  says: Message[];
}

/** Whoever is shown a screen: a model, or a client. */
export interface Reader {
  eyesight: Eyesight | undefined;
  /** It is to be told of `at(description)`. */
  points: boolean;
}

export interface Camera {
  /** Why the last look saw nothing, if it did. */
  readonly blindness: Message | undefined;
  screenshot(): Promise<Uint8Array>;
}

/** All that is done with pictures of a surface. */
export interface Vision {
  /** A digest of the picture of a screen that was just seen, if its nodes are not enough to tell a change. */
  pixels(screen: Screen, camera: Camera): Promise<string | undefined>;
  illustrate(screen: Screen, camera: Camera, reader: Reader): Promise<Illustration>;
  /** Finds `at(description)` in what is in view now. Throws an `ActionError` if it cannot. */
  locate(description: string, camera: Camera, signal: AbortSignal): Promise<Point>;
}
