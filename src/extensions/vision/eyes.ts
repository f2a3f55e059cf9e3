import type { ModelAccess } from '../../agent/run-context.ts';
import type { Camera, Illustration, Reader, Vision } from '../../agent/vision.ts';
import { ActionError, ImageRefused } from '../../core/errors.ts';
import { type Message, message } from '../../core/message.ts';
import type { Eyesight } from '../../core/model.ts';
import type { Point, Screen } from '../../core/screen.ts';
import { sha256 } from '../../util/digest.ts';
import { ground } from './ground.ts';
import { fitPicture } from './picture.ts';

interface EyesSetup {
  /** Every screen gets a picture, and not only those whose nodes say too little. */
  always: boolean;
  coordinates: Eyesight['coordinates'] | undefined;
  models: ModelAccess;
  /** Whether whoever makes the calls can see or point at what is drawn, so that a change in it matters. */
  watched(): Promise<boolean>;
  grounderSight(): Promise<Eyesight | undefined>;
}

const saysTooLittle = (screen: Screen, camera: Camera): boolean => Boolean(screen.drawn || camera.blindness);

function adviceOf(error: unknown): Message {
  if (error instanceof ActionError) return error.advice;
  throw error;
}

export class Eyes implements Vision {
  private readonly setup: EyesSetup;
  /** One screenshot serves a screen's digest and its picture. */
  private latest: { screen: Screen; png: Promise<Uint8Array> } | undefined;

  constructor(setup: EyesSetup) {
    this.setup = setup;
  }

  async pixels(screen: Screen, camera: Camera): Promise<string | undefined> {
    if (!saysTooLittle(screen, camera) || !(await this.setup.watched())) return undefined;
    const digest = (png: Uint8Array) => sha256(png).slice(0, 16);
    return this.shoot(screen, camera).then(digest, (error) => void adviceOf(error));
  }

  async illustrate(screen: Screen, camera: Camera, { eyesight, points }: Reader): Promise<Illustration> {
    if (!this.setup.always && !saysTooLittle(screen, camera)) return { says: [] };
    const pointing = points && (await this.setup.grounderSight()) ? [message('vision/pointing')] : [];
    if (!eyesight) return { says: pointing };
    try {
      const { image } = await fitPicture(await this.shoot(screen, camera), eyesight.limits, screen);
      return { image, says: [message('vision/picture'), ...pointing] };
    } catch (error) {
      const reason = adviceOf(error);
      return { says: reason.prompt === camera.blindness?.prompt ? [] : [message('vision/no-picture', { reason })] };
    }
  }

  async locate(description: string, camera: Camera, signal: AbortSignal): Promise<Point> {
    const { models, coordinates, grounderSight } = this.setup;
    const unavailable = new ActionError(message('errors/vision/unavailable'));
    const sight = await grounderSight();
    if (!sight) throw unavailable;
    // A new picture, as the screen may have moved on, and with no marks, which could hide the target.
    const picture = await fitPicture(await camera.screenshot(), sight.limits);
    return ground({ ...models, signal }, description, picture, coordinates ?? sight.coordinates).catch((error) => {
      throw error instanceof ImageRefused ? unavailable : error;
    });
  }

  private shoot(screen: Screen, camera: Camera): Promise<Uint8Array> {
    if (this.latest?.screen !== screen) this.latest = { screen, png: camera.screenshot() };
    return this.latest.png;
  }
}
