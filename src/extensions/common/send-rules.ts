import { ActionError } from '../../core/errors.ts';
import { hostMatches } from '../../core/host-pattern.ts';
import { message } from '../../core/message.ts';
import type { OutgoingRequest } from '../../core/request.ts';
import { spacedWords } from '../../util/text.ts';

const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

export const mentions = (text: string, word: string): boolean =>
  spacedWords(text).includes(UNSPACED_SCRIPT.test(word) ? spacedWords(word).trim() : spacedWords(word));

/** Whether an entry of `allowSend` names this request: a host, and perhaps a path and fields that it must have. */
export function isAllowed({ url, fields }: Pick<OutgoingRequest, 'url' | 'fields'>, entries: string[]): boolean {
  const { pathname, searchParams } = new URL(url);
  const given = [...searchParams, ...fields];
  return entries.some((entry) => {
    const [, scheme = '', host = '', path = '', query = ''] =
      /^(https?:\/\/)?([^/?]*)([^?]*)\??(.*)$/s.exec(entry) ?? [];
    const hasField = ([name, value]: [string, string]) => {
      const values = given.filter(([other]) => other === name);
      return values.length > 0 && values.every(([, other]) => other === value);
    };
    const isOnPath = path === '' || (path.endsWith('*') ? pathname.startsWith(path.slice(0, -1)) : pathname === path);
    return (
      url.startsWith(scheme) && hostMatches(host, url) && isOnPath && [...new URLSearchParams(query)].every(hasField)
    );
  });
}

export const readOnlyRefusal = (what: string): ActionError =>
  new ActionError(message('errors/read-only-blocked', { what }));
