import { ImageRefused } from '../../core/errors.ts';
import { COMMON_EYESIGHT, type Eyesight } from '../../core/model.ts';
import { faultOf } from './fault.ts';
import type { Connection } from './provider.ts';

/** The families that were trained to give points from 0 to 1000. */
const NORMALISED = /gemini|gemma|qwen-?(2|3)-?vl|glm-?4\.\dv|internvl/i;
const ABOUT_PICTURES = /image|vision|multi-?modal|content.{0,40}string/i;

export const eyesightOf = ({ provider, id }: Connection): Eyesight => ({
  limits: COMMON_EYESIGHT.limits,
  coordinates: NORMALISED.test(id) ? '0-1000' : 'pixels',
  ...provider.eyesight,
});

/** Most servers do not say which models take pictures, so one is sent, and the complaint recognised. */
export function imageRefusal(error: unknown, { name, id, key }: Connection): ImageRefused | undefined {
  const { status = 0, message } = faultOf(error, key);
  // llama.cpp's server answers 500, and OpenRouter 404. The model's own name may have "vision" in it.
  const refused = [400, 404, 415, 422, 500].includes(status) && ABOUT_PICTURES.test(message.replaceAll(id, ''));
  return refused ? new ImageRefused(name, message) : undefined;
}
