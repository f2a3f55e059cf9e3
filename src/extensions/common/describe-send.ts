import { quote } from '../../core/print-screen.ts';
import type { OutgoingRequest } from '../../core/request.ts';
import { shorten } from '../../util/text.ts';
import { PasswordFields } from './password-fields.ts';

const MAX_FIELDS = 30;
const MAX_VALUE = 200;
/** Keys and anti-forgery tokens tell a user nothing, and should not be kept in a journal. */
const KEY_NAME = /secret|token|csrf|xsrf|nonce|sectok|api.?key|^cv[vc]$/i;

/** Without the query, which may hold a password. */
export const addressOf = (url: string): string => shorten(url.replace(/[?#].*/s, ''), MAX_VALUE);

/** For example ` with city = "Oslo", password = (hidden)`. Empty fields are left out. */
export function describeFields(
  request: Pick<OutgoingRequest, 'fields' | 'passwords'>,
  known = new PasswordFields(),
): string {
  const filled = request.fields.filter(([, value]) => value !== '');
  const shown = filled.slice(0, MAX_FIELDS).map(([name, value]) => {
    const isHidden = KEY_NAME.test(name) || known.holds(request, [name, value]);
    const label = /^[\w.[\]-]*$/.test(name) ? name || 'body' : quote(name);
    return `${shorten(label, MAX_VALUE)} = ${isHidden ? '(hidden)' : quote(shorten(value, MAX_VALUE))}`;
  });
  if (filled.length > MAX_FIELDS) shown.push(`and ${filled.length - MAX_FIELDS} more fields`);
  return shown.length > 0 ? ` with ${shown.join(', ')}` : '';
}

/** Where a send goes and what it holds, for the user. */
export function describeSend(request: Omit<OutgoingRequest, 'isForm'>, known?: PasswordFields): string {
  const { method, url, fields } = request;
  const all = method === 'GET' ? fields : [...new URL(url).searchParams, ...fields];
  return `${method} ${addressOf(url)}${describeFields({ ...request, fields: all }, known)}`;
}
