import type { LanguageModelV2StreamPart, LanguageModelV3, LanguageModelV3StreamPart } from '@ai-sdk/provider';
import { ErrandError } from '../../core/errors.ts';
import type { Image, SdkModel } from '../../core/model.ts';
import { faultOf, oneLine } from './fault.ts';
import type { Connection, TransportOptions, Tuning } from './provider.ts';
import { refusalDetails } from './refusal.ts';
import { picturePart, toPrompt } from './sdk-prompt.ts';
import { type Answer, MAX_REPLY_LENGTH, type Transport } from './transport.ts';
import type { Turn } from './turns.ts';

type Part<Type> = Extract<LanguageModelV3StreamPart, { type: Type }>;

const ABOUT_CACHE_MARKS = /prompt.cach|cache.?(control|point)/i;

/** Version 2 of the SDK's interface has a plainer ending than the later ones. */
function endingOf(part: Part<'finish'> | Extract<LanguageModelV2StreamPart, { type: 'finish' }>) {
  if (typeof part.finishReason === 'object') {
    const { finishReason, usage } = part as Part<'finish'>;
    const { total: input, cacheRead, cacheWrite } = usage.inputTokens;
    const tokens = { input, cacheRead, cacheWrite, output: usage.outputTokens.total };
    return { reason: finishReason.unified, raw: finishReason.raw, tokens };
  }
  const { finishReason: reason, usage } = part as Extract<LanguageModelV2StreamPart, { type: 'finish' }>;
  const tokens = { input: usage.inputTokens, cacheRead: usage.cachedInputTokens, output: usage.outputTokens };
  return reason === 'unknown' ? { reason: 'other', tokens } : { reason, raw: reason, tokens };
}

function answerOf(text: string, part: Part<'finish'>, connection: Connection): Answer {
  const { reason, raw, tokens } = endingOf(part);
  if (reason === 'content-filter') {
    // OpenAI has no reason for a refusal but the text of the reply.
    const details = [raw ?? text, ...refusalDetails(part.providerMetadata)].filter(Boolean).join('; ');
    const why = oneLine(details, connection) || 'no reason given';
    throw new ErrandError(
      'model',
      `${connection.name} declined to reply (${why}). Reword the task, or use another model.`,
    );
  }
  if (reason === 'error') throw new Error(`its reply ended in an error (${raw ?? 'no reason given'})`);
  if (reason === 'other' && !raw) throw new Error('its reply was cut off before the end');
  const { cost } = (part.providerMetadata?.openrouter?.usage ?? {}) as { cost?: number };
  return { text, finish: reason === 'length' ? 'length' : 'stop', tokens, cost };
}

export async function sdkTransport(
  sdkModel: SdkModel,
  connection: Connection,
  { temperature, maxOutputTokens, reasoning, reporter }: TransportOptions,
): Promise<Transport> {
  const model = sdkModel as LanguageModelV3;
  const { name, id, provider } = connection;
  const tuning: Tuning = (await provider.tuning?.(id, reasoning, model.provider)) ?? {};

  function tellOfWarnings({ warnings }: Part<'stream-start'>): void {
    const about = warnings.map((warning) => ('feature' in warning ? warning.feature : '')).join();
    if (/temperature/.test(about)) {
      reporter.notice(`${name} does not take --temperature ${temperature}, so that was not sent.`);
    }
    if (reasoning && /reasoning|thinking|effort/i.test(about)) {
      reporter.notice(`${name} does not take --reasoning ${reasoning}, so it may reason more or less than that.`);
    }
  }

  async function send(turns: Turn[], abortSignal: AbortSignal, image: Image | undefined, cache: Tuning['cache']) {
    const prompt = toPrompt(turns, image && picturePart(image, sdkModel.specificationVersion), cache);
    const providerOptions = { ...tuning.providerOptions };
    for (const [key, more] of Object.entries(cache?.providerOptions ?? {})) {
      providerOptions[key] = { ...providerOptions[key], ...more };
    }
    const { stream } = await model.doStream({ prompt, temperature, maxOutputTokens, abortSignal, providerOptions });
    const reader = stream.getReader();
    let text = '';
    try {
      for (let read = await reader.read(); !read.done; read = await reader.read()) {
        const part = read.value;
        if (part.type === 'error') throw part.error;
        if (part.type === 'stream-start') tellOfWarnings(part);
        if (part.type === 'text-delta') text += part.delta;
        if (text.length > MAX_REPLY_LENGTH) return { text, finish: 'length', tokens: {} } satisfies Answer;
        if (part.type === 'finish') return answerOf(text, part, connection);
      }
      throw new Error('its reply was cut off before the end');
    } finally {
      reader.cancel().catch(() => {});
    }
  }

  let { cache } = tuning;
  return (turns, signal, image) => {
    const isMarked = cache !== undefined;
    return send(turns, signal, image, cache).catch((error) => {
      // A name does not always say what a deployment or a gateway takes.
      const { status = 0, message } = faultOf(error, connection);
      if (!isMarked || ![400, 403].includes(status) || !ABOUT_CACHE_MARKS.test(message)) throw error;
      cache = undefined;
      reporter.notice(`${name} takes no cache marks (${message}), so it is sent no more.`);
      return send(turns, signal, image, undefined);
    });
  };
}
