import { askModel } from '../../agent/ask-model.ts';
import type { ModelAccess } from '../../agent/run-context.ts';
import { ActionError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import type { Eyesight } from '../../core/model.ts';
import type { Point } from '../../core/screen.ts';
import { shorten } from '../../util/text.ts';
import type { Picture } from './picture.ts';
import { readPoint } from './read-point.ts';

const ATTEMPTS = 2;
const MAX_DESCRIPTION = 500;

/** Asks the grounding role for a point of the picture, and gives that point of the screenshot. */
export async function ground(
  access: ModelAccess,
  wanted: string,
  { image, source }: Picture,
  coordinates: Eyesight['coordinates'],
): Promise<Point> {
  const description = shorten(wanted, MAX_DESCRIPTION);
  const { width, height } = coordinates === 'pixels' ? image : { width: 1000, height: 1000 };
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const vars = { description, pixels: coordinates === 'pixels', width, height, again: attempt > 0 };
    const chat = access.prompts.renderChat(message('roles/grounding', vars));
    const point = readPoint((await askModel(access, 'grounding', { ...chat, image })).text);
    if (point === 'absent') throw new ActionError(message('errors/vision/not-found', { description }));
    if (!point) continue;
    // A model that is lost repeats the picture's size, which is no place in it.
    const isSize = point.x === width && point.y === height;
    if (isSize || point.x < 0 || point.y < 0 || point.x > width || point.y > height) {
      throw new ActionError(message('errors/vision/outside', { ...point, width, height }));
    }
    const along = (share: number, length: number) => Math.min(length - 1, Math.round(share * length));
    return { x: along(point.x / width, source.width), y: along(point.y / height, source.height) };
  }
  throw new ActionError(message('errors/vision/no-point', { description }));
}
