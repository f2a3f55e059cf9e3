import { type Message, message } from '../../core/message.ts';
import { shorten } from '../../util/text.ts';

/** How much of a text a model is told. Code that makes the call gets all of it. */
const MAX_TOLD = 20_000;
const MAX_LISTED = 300;

interface Inspected {
  id: number;
  role?: string | undefined;
  name: string;
  value?: string | undefined;
  /** What it shows besides its name. */
  text?: string | undefined;
  tooltip?: string | undefined;
  url?: string | undefined;
  options?: string[] | undefined;
  formats?: { format: string; words: string }[];
}

/** The screen hides a field that a secret was typed into, whatever the field has made of it. */
export const isRedacted = (value: string | undefined): boolean => /^\[secret:\w+\]$/.test(value ?? '');

/** What `inspect` gives for a control, on any surface. */
export function inspection(control: Inspected): { says: Message[]; value: unknown } {
  const { id, role, name, value, text, tooltip, url, options = [], formats = [] } = control;
  const told = (whole: string | undefined) => (whole ? shorten(whole, MAX_TOLD) : undefined);
  const says = message('effects/inspected', {
    id,
    role,
    name: told(name) ?? '',
    value: told(value),
    length: value && value.length > MAX_TOLD ? value.length : undefined,
    text: told(text),
    tooltip: told(tooltip),
    url: told(url),
    options: options.slice(0, MAX_LISTED),
    formats: formats.slice(0, MAX_LISTED).map(({ format, words }) => ({ format, words: shorten(words, 80) })),
    more: Math.max(0, options.length - MAX_LISTED, formats.length - MAX_LISTED),
  });
  return { says: [says], value: { role: role ?? null, name, value: value ?? null, url: url ?? null, options } };
}
