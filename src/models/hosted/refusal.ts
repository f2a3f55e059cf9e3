const textsOf = (...values: unknown[]): string[] => values.flat().filter((value) => typeof value === 'string');

/** The categories and explanations of a refusal, wherever in an error's body or a reply's metadata they are. */
export function refusalDetails(value: unknown, name = '', depth = 0): string[] {
  if (typeof value !== 'object' || value === null || depth > 8) return [];
  const fields = value as Record<string, unknown>;
  const own = [
    // Anthropic, and Google's safety ratings.
    ...(name === 'stopDetails' || fields.blocked === true ? textsOf(fields.category, fields.explanation) : []),
    // Azure's content filter.
    ...(fields.filtered === true ? [name] : []),
    // OpenRouter's moderation.
    ...(name === 'metadata' ? textsOf(fields.reasons) : []),
    ...textsOf(fields.finishMessage),
  ];
  const inner = Object.entries(fields).flatMap(([key, item]) => refusalDetails(item, key, depth + 1));
  return [...new Set([...own, ...inner])];
}
