import type { BoundCall } from '../../agent/bind-call.ts';
import { focusedControl } from '../../core/focused-control.ts';
import type { OutgoingRequest } from '../../core/request.ts';
import { hasState, type Screen } from '../../core/screen.ts';

const PASSWORD_NAME = /pass(word|wd|code|phrase)|(^|[^a-z])(pass|pwd?)\d?($|[^a-z])/i;

/** Tells which fields of a send hold a password: by the form's word, by their name, or by what was typed. */
export class PasswordFields {
  private readonly typed = new Set<string>();

  note({ args, targets }: BoundCall, screen: Screen): void {
    const field = 'id' in args ? targets.get('id') : focusedControl(screen);
    const text = typeof args.text === 'string' && args.text.replace(/\n$/, '');
    if (text && field && hasState(field, 'password')) this.typed.add(text);
  }

  holds({ passwords }: Pick<OutgoingRequest, 'passwords'>, [name, value]: [string, string]): boolean {
    return Boolean(passwords?.includes(name)) || PASSWORD_NAME.test(name) || this.isIn(value);
  }

  private isIn(value: string): boolean {
    return [...this.typed].some((password) => value.includes(password));
  }
}
