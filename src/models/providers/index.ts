import { anthropic } from './anthropic.ts';
import { azure } from './azure.ts';
import { bedrock } from './bedrock.ts';
import { compatible } from './compatible.ts';
import { google } from './google.ts';
import { ollama } from './ollama.ts';
import { openai } from './openai.ts';
import { openrouter } from './openrouter.ts';
import { vertex } from './vertex.ts';

/** In the order in which help and errors name them. */
export const PROVIDERS = [anthropic, openai, google, azure, bedrock, vertex, openrouter, ollama, compatible];
