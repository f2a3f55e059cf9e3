import { firstJsonObject } from '../../agent/first-json-object.ts';
import { withoutReasoning } from '../../core/parse-reply.ts';
import type { Point } from '../../core/screen.ts';

/** A number that is no part of a word such as `point_2d` or `x1`. */
const NUMBER = /(?<![\w.])-?\d+(?:\.\d+)?(?!\w|\.\d)/g;

/**
 * The one point in a reply: `absent` if the model says that there is none, undefined if the reply is unclear.
 * Models made for grounding keep to their own notation whatever they are asked, such as `(120, 48)`.
 */
export function readPoint(reply: string): Point | 'absent' | undefined {
  const text = withoutReasoning(reply);
  const json = firstJsonObject(text) as Record<string, unknown> | undefined;
  if (json?.found === false || json?.x === null) return 'absent';
  if (typeof json?.x === 'number' && typeof json.y === 'number') return { x: json.x, y: json.y };
  const pair =
    Object.values(json ?? {})
      .find(Array.isArray)
      ?.join() ?? text;
  const [x, y, ...more] = pair.match(NUMBER)?.map(Number) ?? [];
  if (x === undefined || y === undefined || more.length > 0) return undefined;
  // Gemini's own form puts y first.
  if (Array.isArray(json?.point)) return undefined;
  // Two numbers in a sentence need not be a point.
  return /\d["']?(?:\s*,\s*|\s+)(?:["']?y\d?["']?\s*[=:]\s*["']?)?-?\d/i.test(pair) ? { x, y } : undefined;
}
