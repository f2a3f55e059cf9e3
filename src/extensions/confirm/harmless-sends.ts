import type { BoundCall } from '../../agent/bind-call.ts';
import { buttonAfter } from '../../core/find-control.ts';
import { isSearch } from '../../core/is-search.ts';
import { addressActs, type OutgoingRequest } from '../../core/request.ts';
import { type Control, hasState, type Screen } from '../../core/screen.ts';
import { subjectOf } from './use-of.ts';

const QUERY_FIELD = /^(q|query|search|keywords?)$/i;
const SIGN_IN = /^\W*(log|sign)[ _-]?(in|on)(\.\w+)?\W*$/i;
/** A name, and perhaps a one-time code. */
const MAX_OTHER_FIELDS = 2;

/** The control itself, and the button that Enter in it works. */
function workedBy(call: BoundCall, screen: Screen): Control[] {
  const subject = subjectOf(call, screen);
  const button = subject && subject.role !== 'button' && buttonAfter(subject, screen);
  return [subject, button].filter((control) => control !== undefined && control !== false);
}

/** A GET form that says that it searches or filters. By the rules of HTTP, it changes no more than a link does. */
export function isSearching(request: OutgoingRequest, call: BoundCall, screen: Screen): boolean {
  if (request.method !== 'GET' || addressActs(request.url) || request.passwords?.length) return false;
  const subject = subjectOf(call, screen);
  const hasQuery = request.fields.some(([name, value]) => QUERY_FIELD.test(name) && value !== '');
  const isPlainButton = subject?.role === 'button' && /^(go|ok|apply|\W*)$/i.test(subject.name);
  return workedBy(call, screen).some(isSearch) || (hasQuery && (subject?.role !== 'button' || isPlainButton));
}

/** Whether the screen asks for one password and little else, and the call is on a button that says "Sign in". */
export function looksLikeSignIn(call: BoundCall, screen: Screen, url = ''): boolean {
  const passwords = screen.nodes.filter((node) => hasState(node, 'password'));
  const others = screen.nodes.filter((node) => node.editable && node.value);
  const page = URL.parse(url)?.pathname.split('/').findLast(Boolean) ?? '';
  const saysSo = SIGN_IN.test(page) || workedBy(call, screen).some(({ name }) => SIGN_IN.test(name));
  return passwords.length === 1 && others.length <= MAX_OTHER_FIELDS && saysSo;
}
