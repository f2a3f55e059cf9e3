import { addUsage, type ChatMessage, type Image, type Model, NO_USAGE, type Usage } from '../../core/model.ts';
import { estimateUsage } from '../estimate-usage.ts';
import type { Host } from '../host.ts';
import type { ModelSettings } from '../settings.ts';
import { HOSTED_MODEL_SECONDS } from '../time-limits.ts';
import { eyesightOf, imageRefusal } from './eyesight.ts';
import { faultOf } from './fault.ts';
import { givenPricing, lookUpModel, type Pricing } from './prices.ts';
import type { Connection } from './provider.ts';
import type { Answer } from './transport.ts';
import { toTurns } from './turns.ts';
import { withRetries } from './with-retries.ts';

/** What the templates of Gemma 2 and the first Mistral models raise at a system message. */
const ABOUT_SYSTEM_ROLE =
  /system (role|message|prompt)s?\b.{0,30}\bnot\b|not support system|roles must alternate|only user and assistant/i;

function usageOf(messages: ChatMessage[], { text, tokens }: Answer, pricing?: Pricing): Usage {
  const estimate = estimateUsage(messages, text);
  const { cacheRead = 0, cacheWrite = 0 } = tokens;
  // A server that does not count may send zeros.
  const input = Math.max(tokens.input || estimate.inputTokens, cacheRead + cacheWrite);
  const output = tokens.output || estimate.outputTokens;
  const cost = pricing?.({ input, cacheRead, cacheWrite, output }) ?? null;
  return { inputTokens: input, cachedTokens: cacheRead, outputTokens: output, cost };
}

export async function openHosted(connection: Connection, settings: ModelSettings, host: Host): Promise<Model> {
  const { reporter } = host;
  const { provider, name } = connection;
  const { window, sees } = (await provider.limits?.(connection, host.signal)) ?? { window: Infinity, sees: true };
  const listed = await lookUpModel(connection);
  const given = settings.price && name === settings.model ? givenPricing(settings.price) : undefined;
  const contextWindow = Math.min(window, settings.contextWindow ?? listed.window ?? provider.contextWindow);
  const { temperature, maxOutputTokens, reasoning } = settings;
  const options = { contextWindow, temperature, maxOutputTokens, reasoning, reporter };
  const transport = await provider.transport(connection, options);
  const seconds = settings.modelTimeout ?? provider.timeoutSeconds ?? HOSTED_MODEL_SECONDS;
  let eyesight = sees ? eyesightOf(connection) : undefined;
  let hasSystemRole = true;

  /** Servers do not say what a model takes, so a complaint is recognised, and remembered. */
  async function send(messages: ChatMessage[], signal: AbortSignal, image?: Image): Promise<Answer> {
    const turns = toTurns(messages, hasSystemRole);
    try {
      return await transport(turns, signal, image);
    } catch (error) {
      const fault = faultOf(error, connection);
      if (turns[0]?.role === 'system' && ABOUT_SYSTEM_ROLE.test(fault.message)) {
        hasSystemRole = false;
        return send(messages, signal, image);
      }
      const refusal = image && imageRefusal(fault, connection);
      if (!refusal) throw error;
      eyesight = undefined;
      reporter.notice(refusal.message);
      throw refusal;
    }
  }

  return {
    name,
    contextWindow,
    priced: Boolean(given ?? listed.pricing),
    get eyesight() {
      return eyesight;
    },
    generate({ messages, image, signal, onWait }) {
      let usage = NO_USAGE;
      return withRetries({ connection, reporter, seconds, signal, onWait }, async (signal) => {
        const answer = await send(messages, signal, image);
        const { text, finish, inOnePiece, cost } = answer;
        // An empty reply is paid for too.
        usage = addUsage(usage, usageOf(messages, answer, given ?? (cost ? () => cost : listed.pricing)));
        if (finish === 'stop' && !text.trim()) throw new Error('its reply was empty');
        return { text, finish, usage, ...(inOnePiece && { inOnePiece }) };
      });
    },
  };
}
