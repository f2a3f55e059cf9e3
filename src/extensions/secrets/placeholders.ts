import type { BoundCall } from '../../agent/bind-call.ts';
import { placeholderOf, SECRET_PLACEHOLDER } from '../../agent/redaction.ts';
import { ActionError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import { hasState } from '../../core/screen.ts';

/** The ways in which models write a secret's name where its value should be. */
const STAND_IN = /^((?:<secret>|secret:|ERRAND_SECRET_|[$%{<[ ])*)(\w+)\W*(?:secret>\s*)?$/;

const isIntoPassword = ({ targets }: BoundCall): boolean =>
  [...targets.values()].some((control) => hasState(control, 'password'));

/** Refuses a call that would enter a secret's placeholder, or its name as a password, as if that were the value. */
export function refusePlaceholders(call: BoundCall, names: string[]): void {
  const { action, args } = call;
  if (action.effect === 'read') return;
  for (const text of Object.values(args).filter((value) => typeof value === 'string')) {
    const [, opening, word = ''] = STAND_IN.exec(text) ?? [];
    const isMeant = (name: string) =>
      text.includes(placeholderOf(name)) || (word === name && (opening || isIntoPassword(call)));
    const name = names.find(isMeant);
    if (name) throw new ActionError(message('errors/secrets/placeholder', { name }));
  }
}

/** The text that a call enters, with each stand-in for one of `passwords` as a placeholder, and the names of all in it. */
export function placeholdersIn(call: BoundCall, passwords: string[]): { text: string; names: string[] } {
  const written = call.action.does === 'enter-text' ? String(call.args.text ?? '') : '';
  const [, opening, word = ''] = STAND_IN.exec(written) ?? [];
  const isStandIn = opening && passwords.includes(word) && isIntoPassword(call);
  const text = isStandIn ? placeholderOf(word) + (written.endsWith('\n') ? '\n' : '') : written;
  return { text, names: Array.from(text.matchAll(SECRET_PLACEHOLDER), ([, name = '']) => name) };
}
