import { ActionError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import type { Eyesight, Image } from '../../core/model.ts';
import { decodePng, encodePng, resize } from '../../core/raster.ts';
import type { Screen } from '../../core/screen.ts';
import { drawMarks } from './marks.ts';

export interface Picture {
  image: Image;
  /** The size of the screenshot that it was made from. */
  source: { width: number; height: number };
}

/** A screenshot within a model's limits, with the controls of `marked` numbered in it. */
export async function fitPicture(png: Uint8Array, limits: Eyesight['limits'], marked?: Screen): Promise<Picture> {
  const shot = await decodePng(png).catch(() => {
    throw new ActionError(message('errors/vision/damaged'));
  });
  if (shot.data.every((value, index) => value === 0 || index % 4 === 3)) {
    throw new ActionError(message('errors/vision/black'));
  }
  const { width, height } = shot;
  const scale = Math.min(
    1,
    limits.longSide / Math.max(width, height),
    limits.shortSide / Math.min(width, height),
    Math.sqrt(limits.area / (width * height)),
  );
  const scaled = (length: number) => Math.max(1, Math.floor(length * scale + 1e-6));
  const raster = resize(shot, scaled(width), scaled(height));
  if (marked) drawMarks(raster, marked, scale);
  const image = { png: (await encodePng(raster)).toString('base64'), width: raster.width, height: raster.height };
  return { image, source: { width, height } };
}
