import { kindOf } from '../../../core/control-labels.ts';
import { printLine } from '../../../core/print-screen.ts';
import { isControl, screenLines } from '../../../core/screen.ts';
import { shorten } from '../../../util/text.ts';
import type { Clues, Lead } from './lead.ts';

const MAX_EXCERPT = 200;

export interface Excerpt {
  text: string;
  /** The part to copy, if it is a field's content or stands beside its label. */
  value: string | undefined;
}

/** The text on the screen that an answer or a field most likely needs. A small model heeds what it read last. */
export function findExcerpt({ task, screen, progress, controls, missing }: Clues, [next]: Lead[]): Excerpt | undefined {
  const typesFromScreen = next?.call === 'type' && !task.quoted[0] && progress.unsent.length === 0;
  if (!task.asks && !typesFromScreen) return undefined;
  const lines = screenLines(screen.nodes)
    .filter((line) => !line.some((node) => isControl(node) || node.role === 'heading'))
    .map((line) => ({
      about: printLine(line),
      text: printLine(line),
      value: line.length === 2 && task.sharedWith(line[0]?.name ?? '')[0] ? line[1]?.name : undefined,
    }));
  const filled = controls.filter(({ role, value }) => role === 'textbox' && value && missing.length === 0);
  const values = filled.map((field) => ({
    about: `${field.name} ${kindOf(field)}`,
    text: printLine([{ role: 'text', name: field.value ?? '' }]),
    value: field.value,
  }));
  const [best, second] = [...lines, ...values]
    .map(({ about, ...excerpt }) => ({ ...excerpt, shared: task.sharedWith(about).length }))
    .sort((a, b) => b.shared - a.shared);
  if (!best || best.shared === (second?.shared ?? 0)) return undefined;
  const isCopied = typesFromScreen && best.text.length <= MAX_EXCERPT;
  return { text: shorten(best.text, MAX_EXCERPT), value: isCopied ? best.value : undefined };
}
