import { Prompts } from '../prompts/prompts.ts';
import type { Resources, Setup } from './resources.ts';

export async function openPrompts(_resources: Resources, setup: Setup): Promise<Prompts> {
  return new Prompts(setup.layers);
}
