import { escapeTags, type Message } from '../core/message.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { shorten } from '../util/text.ts';
import type { CallResult } from './call-result.ts';
import type { Step } from './history.ts';

const CHARACTERS_A_RESULT = 500;
/** The latest results are told at more length, as a claim may rest on what was just read. */
export const LATEST = { steps: 3, characters: 6000 };
/** A cell may make hundreds of calls. One is told for this many characters of a result's room. */
const CHARACTERS_A_CALL = 100;
const MIN_CALLS = 8;

/** At most `most` of the calls, in order: first those that sent or failed, then those nearest to either end. */
function chiefCalls(results: CallResult[], most: number): CallResult[] {
  const rank = ({ ok, sent }: CallResult, at: number) =>
    Math.min(at, results.length - 1 - at) - (ok && sent.length === 0 ? 0 : results.length);
  const ranked = results.map((result, at) => ({ result, rank: rank(result, at) })).sort((a, b) => a.rank - b.rank);
  const chosen = new Set(ranked.slice(0, most).map(({ result }) => result));
  return results.filter((result) => chosen.has(result));
}

/** Steps as the prompt `overview` sees them. `room` is the most characters of a result, however old it is. */
export function retellSteps(prompts: Prompts, steps: Step[], room?: number) {
  return steps.map(({ number, thought, action, results, output, advice }, index) => {
    const length = room ?? (index < steps.length - LATEST.steps ? CHARACTERS_A_RESULT : LATEST.characters);
    const tell = (says: Message[]) => shorten(says.map((said) => prompts.render(said)).join(' '), length);
    // A cell with no call stands in for one among its results.
    const calls = output ? results.filter(({ call, bound }) => bound || call !== action) : results;
    const told = chiefCalls(calls, Math.max(MIN_CALLS, Math.floor(length / CHARACTERS_A_CALL)));
    const cell = output && { call: shorten(action, length), ok: true, text: tell(output), python: true };
    return {
      number,
      thought: escapeTags(shorten(thought, CHARACTERS_A_RESULT)),
      results: [
        ...(cell ? [cell] : []),
        ...told.map(({ call, ok, says }) => ({ call: shorten(call, length), ok, text: tell(says), python: false })),
      ],
      left_out: calls.length - told.length,
      advice: tell(advice),
    };
  });
}
