const CLAUSE = String.raw`(?:^|[.!?,;:]\s+|\s[-–—]\s)(?:(?:so|and|but|hi|hey)\W+)?`;
const YES_OR_NO = new RegExp(
  String.raw`${CLAUSE}(?:is|are|was|were|has|have|had|did|does|do (?:we|i|you|they)|should|shall|may|(?:can|will) (?!you|we|someone))\b|\b(?:whether|(?:check|verify|confirm|make sure) that)\b`,
  'i',
);
const FOR_A_FACT = new RegExp(
  String.raw`${CLAUSE}(?:who|whom|whose|what|when|where|which|why|how)\b|\b(?:(?:tell|show) (?:me|us)|let (?:me|us) know|find out|look (?:\w+ )?up)\b`,
  'i',
);
/** Such a sentence ends in a question mark, and yet tells to do something. */
const POLITE = /\b(?:(?:can|could|would|will) (?:you|we|someone)|please|pls|mind)\b/i;
const LOOKS_UP = /^(?:get|find|fetch|check(?! (?:in|out|off)\b)|show|read|look|list|count|search|view)\b/i;

const isQuestion = (text: string): boolean =>
  YES_OR_NO.test(text) || FOR_A_FACT.test(text) || (/[?？]/.test(text) && !POLITE.test(text));

/** Whether a skill's task only asks for something to be read. */
export const looksUp = (own: string): boolean => LOOKS_UP.test(own.trim()) || isQuestion(own);

/** "Has order 7 been refunded?" has all the words of "Refund order 7", and a small model takes it for that. */
export const asksAboutTheJob = (own: string, task: string): boolean =>
  looksUp(own) ? YES_OR_NO.test(task) && !YES_OR_NO.test(own) && !/\bif\b/i.test(own) : isQuestion(task);
