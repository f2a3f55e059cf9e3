import { ErrandError } from '../core/errors.ts';
import { shorten } from '../util/text.ts';
import { cellOf, type Values } from './rows/table.ts';

const PLACEHOLDER = /\{\{([^{}]*)\}\}/g;

/** The names between `{{` and `}}`. `flag` is for errors. */
export function namesIn(template: string, flag: string): string[] {
  const [open] = /\{\{.*/.exec(template.replace(PLACEHOLDER, '')) ?? [];
  if (open) throw new ErrandError('input', `In ${flag}, "${shorten(open, 30)}" is never closed. Write {{ column }}.`);
  return [...template.matchAll(PLACEHOLDER)].map(([, name = '']) => name.trim());
}

/** A value is put in as it is, and never read as a template itself. */
export const fillText = (template: string, values: Values): string =>
  template.replace(PLACEHOLDER, (_, name: string) => cellOf(values, name.trim()) ?? '');

/** A value that starts the address is an address. Any other is escaped, so that it stays one part of it. */
export const fillAddress = (template: string, values: Values): string =>
  template.replace(PLACEHOLDER, (_, name: string, at: number) => {
    const value = cellOf(values, name.trim()) ?? '';
    return at === 0 ? value : encodeURIComponent(Buffer.from(value).toString());
  });
