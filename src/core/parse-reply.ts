import type { Call } from './call.ts';
import { ActionError } from './errors.ts';
import { message } from './message.ts';
import { CallSyntaxError, parseCalls } from './parse-calls.ts';

interface Reply {
  thought: string;
  calls: Call[];
}

const LEADING_REASONING = /^\s*<(think|thinking|reasoning)>[\s\S]*?<\/\1>/;

/** Drops a reasoning block, but only one that leads the reply: the same tags further on are content. */
export const withoutReasoning = (text: string): string => text.replace(LEADING_REASONING, '');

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
