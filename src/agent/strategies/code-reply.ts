import { ActionError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import type { ReplyForm } from '../../core/model.ts';
import { splitThought } from '../../core/parse-reply.ts';
import { unfenced } from '../../sandbox/unfenced.ts';

const [OPEN, CLOSE] = ['<action>', '</action>'];
/** Python's strings, inside which a closing tag is only text, its comments, and the tag. */
const TOKEN = /("""|''')(?:\\.|.)*?\1|(["'])(?:\\.|[^\\\n])*?\2|#(?:(?!<\/action>)[^\n])*|<\/action>/gs;
const MAX_LINES = 8;
const MAX_LINE = 160;

export function parseCodeReply(reply: string): { thought: string; code: string } {
  const { thought, rest } = splitThought(reply);
  if (!rest.includes(OPEN)) throw new ActionError(message('errors/no-action'));
  const body = rest.slice(rest.indexOf(OPEN) + OPEN.length);
  const end = [...body.matchAll(TOKEN)].find(([token]) => token === CLOSE)?.index;
  const code = unfenced(body.slice(0, end));
  if (code === '') throw new ActionError(message('errors/empty-action'));
  return { thought, code };
}

/** A single call is Python already. Beside those, a reply may be a few free lines that start on a line of their own. */
export function codeForms(calls: ReplyForm[]): ReplyForm[] {
  const openings = new Map(
    calls.map((form) => form.slice(0, form.indexOf(OPEN) + 1)).map((opening) => [opening.length, opening]),
  );
  const line: ReplyForm = ['\n', { slot: 'prose', minLength: 1, maxLength: MAX_LINE }];
  const free = [...openings.values()].flatMap((opening) =>
    Array.from({ length: MAX_LINES }, (_, more) => [
      ...opening,
      ...Array(more + 1)
        .fill(line)
        .flat(),
      `\n${CLOSE}`,
    ]),
  );
  return [...calls, ...free];
}
