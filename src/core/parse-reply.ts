import type { Call } from './call.ts';
import { ActionError } from './errors.ts';
import { message } from './message.ts';
import { CallSyntaxError, parseCalls } from './parse-calls.ts';

interface Reply {
  thought: string;
  calls: Call[];
}

const LEADING_REASONING = /^\s*<(think|thinking|reasoning)>[\s\S]*?<\/\1>/;

const REASONING_TAG = /<(\/?)(?:think|thinking|reasoning)>/;
const LONG_STRING = /""".*?"""|'''.*?'''/;
/** A string in a call or in JSON: unlike a quotation in prose, it has punctuation on both sides. */
const STRING = /[(,=[{:+]\s*[rfb]?(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')(?=\s*(?:[,:)\]}+.%]|<\/action>)|[ \t]*\n)/;
/** A call whose string is never closed. */
const BROKEN_CALL = /\((?<=\w\()(?=[^()"'\n]{0,80}"[^"\n]*(?:\n|$))[^\n]*/;
const TAG_OR_STRING = new RegExp(
  [REASONING_TAG, LONG_STRING, STRING, BROKEN_CALL].map(({ source }) => source).join('|'),
  'gs',
);

/**
 * Drops the reasoning that leads a reply: the same tags further on are content. Many templates put the opening tag in
 * the prompt, so a closing one that nothing has opened ends reasoning too, unless it is inside a string.
 */
export function withoutReasoning(reply: string): string {
  const text = reply.replace(LEADING_REASONING, '');
  if (!REASONING_TAG.test(text)) return text;
  let start = 0;
  for (const { 0: token, 1: slash, index } of text.matchAll(TAG_OR_STRING)) {
    if (slash === '') break;
    if (slash) start = index + token.length;
  }
  return text.slice(start);
}

/** The reply's thought, and the text from there on. A thought may speak of an action tag without opening one. */
export function splitThought(reply: string): { thought: string; rest: string } {
  const text = withoutReasoning(reply);
  const found = /<thought>([\s\S]*?)<\/thought>/.exec(text);
  if (!found || text.slice(0, found.index).includes('<action>')) return { thought: '', rest: text };
  return { thought: found[1]?.trim() ?? '', rest: text.slice(found.index + found[0].length) };
}

/** Takes the first action that parses, whatever prose or code fence is around it. */
export function parseReply(reply: string): Reply {
  const { thought, rest } = splitThought(reply);
  let fault: ActionError | undefined;
  for (const tag of rest.matchAll(/<action>/g)) {
    const start = tag.index + tag[0].length;
    try {
      const calls = parseCalls(rest, start, '</action>');
      if (calls.length > 0) return { thought, calls };
      fault ??= new ActionError(message('errors/empty-action'));
    } catch (error) {
      if (!(error instanceof CallSyntaxError)) throw error;
      // Past a call's bracket, a later tag may lie inside one of its strings: text that must never run.
      if (/\w\(/.test(rest.slice(start, error.offset))) throw error;
      fault ??= error;
    }
  }
  throw fault ?? new ActionError(message('errors/no-action'));
}
