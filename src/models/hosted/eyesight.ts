import { ImageRefused } from '../../core/errors.ts';
import { COMMON_EYESIGHT, type Eyesight } from '../../core/model.ts';
import type { Fault } from './fault.ts';
import type { Connection } from './provider.ts';

/** The families that were trained to give points from 0 to 1000. */
const NORMALISED = /gemini|gemma|qwen-?(2|3)-?vl|glm-?4\.\dv|internvl/i;
/** So was every Qwen from 3.5 on. A number that ends in "b" is a size, not a version. */
const LATER_QWEN = /qwen-?(3[._p-]([5-9]|[1-4]\d)|[4-9])(?![\d.]*b)/i;
const ABOUT_PICTURES = /image|vision|multi-?modal|content.{0,40}string/i;

export const eyesightOf = ({ provider, id }: Connection): Eyesight => ({
  limits: COMMON_EYESIGHT.limits,
  coordinates: NORMALISED.test(id) || LATER_QWEN.test(id) ? '0-1000' : 'pixels',
  ...provider.eyesight,
});

/** Most servers do not say which models take pictures, so one is sent, and the complaint recognised. */
export function imageRefusal({ status = 0, message }: Fault, { name, id }: Connection): ImageRefused | undefined {
  // llama.cpp's server answers 500, and OpenRouter 404. The model's own name may have "vision" in it.
  const refused = [400, 404, 415, 422, 500].includes(status) && ABOUT_PICTURES.test(message.replaceAll(id, ''));
  return refused ? new ImageRefused(name, message) : undefined;
}
