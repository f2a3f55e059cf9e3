import { anthropic } from './anthropic.ts';
import { compatible } from './compatible.ts';
import { google } from './google.ts';
import { ollama } from './ollama.ts';
import { openai } from './openai.ts';

/** In the order in which help and errors name them. */
export const PROVIDERS = [anthropic, openai, google, ollama, compatible];
