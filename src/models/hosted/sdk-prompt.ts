import type { LanguageModelV3FilePart, LanguageModelV3Message } from '@ai-sdk/provider';
import type { Image } from '../../core/model.ts';
import type { Tuning } from './provider.ts';
import { type Turn, textOf } from './turns.ts';

const MAX_CACHE_MARKS = 4;

/** `version` is that of the AI SDK's model interface. */
export function picturePart({ png }: Image, version: string): LanguageModelV3FilePart {
  const data = version === 'v4' ? ({ type: 'data', data: png } as never) : png;
  return { type: 'file', mediaType: 'image/png', data };
}

/** The first mark is shared between runs, and the last ones between steps. */
function partsToMark(turns: Turn[], isExact = false): Set<unknown> {
  const last = turns.findLastIndex(({ parts }) => parts.some(({ cache }) => cache));
  // A step adds a reply and its result to the history, so the step before had its mark two turns earlier.
  const earlier = isExact && turns[last - 2]?.role === 'user' ? turns[last - 2]?.parts.at(-1) : undefined;
  const marked = turns.flatMap(({ parts }) => parts.filter((part) => part.cache || part === earlier));
  return new Set([marked[0], ...marked.slice(1 - MAX_CACHE_MARKS)]);
}

/** Without marks, each turn is one text, which is all that some servers take. */
export function toPrompt(
  turns: Turn[],
  picture?: LanguageModelV3FilePart,
  cache?: Tuning['cache'],
): LanguageModelV3Message[] {
  const mark = cache?.mark;
  const kept = partsToMark(turns, cache?.isExact);
  const prompt = turns.flatMap((turn): LanguageModelV3Message[] => {
    const content = (mark ? turn.parts : [{ text: textOf(turn) }]).map((part) => ({
      type: 'text' as const,
      text: part.text,
      providerOptions: kept.has(part) ? mark : undefined,
    }));
    if (turn.role !== 'system') return [{ role: turn.role, content }];
    return content.map(({ text, providerOptions }) => ({ role: 'system', content: text, providerOptions }));
  });
  const last = prompt.at(-1);
  if (picture && last?.role === 'user') last.content.push(picture);
  else if (picture) prompt.push({ role: 'user', content: [picture] });
  return prompt;
}
