import { ImageRefused } from '../../core/errors.ts';
import { COMMON_EYESIGHT, type Eyesight } from '../../core/model.ts';
import type { Connection, HostedProvider } from './connection.ts';
import { faultOf } from './fault.ts';

const LIMITS: Partial<Record<HostedProvider, Eyesight['limits']>> = {
  openai: { ...COMMON_EYESIGHT.limits, shortSide: 768 },
};

/** The families that were trained to give points from 0 to 1000. */
const NORMALISED = /gemini|gemma|qwen-?(2|3)-?vl|glm-?4\.\dv|internvl/i;
const ABOUT_PICTURES = /image|vision|multi-?modal|content.{0,40}string/i;

export const eyesightOf = (provider: HostedProvider, id: string): Eyesight => ({
  limits: LIMITS[provider] ?? COMMON_EYESIGHT.limits,
  coordinates: provider === 'google' || NORMALISED.test(id) ? '0-1000' : 'pixels',
});

/** Most servers do not say which models take pictures, so one is sent, and the complaint recognised. */
export function imageRefusal(error: unknown, { provider, id, key }: Connection): ImageRefused | undefined {
  const { status = 0, message } = faultOf(error, key);
  // llama.cpp's server answers 500, and OpenRouter 404. The model's own name may have "vision" in it.
  const refused = [400, 404, 415, 422, 500].includes(status) && ABOUT_PICTURES.test(message.replaceAll(id, ''));
  return refused ? new ImageRefused(`${provider}:${id}`, message) : undefined;
}
