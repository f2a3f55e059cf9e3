import { printLine } from '../../core/print-screen.ts';
import { isControl, screenLines } from '../../core/screen.ts';
import { shorten } from '../../core/text.ts';
import { kindOf } from './handles.ts';
import type { Clues, Lead } from './lead.ts';

const MAX_EXCERPT = 200;

/** The text on the screen that an answer or a field most likely needs. A small model heeds what it read last. */
export function findExcerpt({ task, screen, progress, controls, missing }: Clues, [next]: Lead[]): string {
  const typesFromScreen = next?.call === 'type' && !task.quoted[0] && progress.unsent.length === 0;
  if (!task.asks && !typesFromScreen) return '';
  const lines = screenLines(screen.nodes)
    .filter((line) => !line.some((node) => isControl(node) || node.role === 'heading'))
    .map((line) => ({ about: printLine(line), text: printLine(line) }));
  const filled = controls.filter(({ role, value }) => role === 'textbox' && value && missing.length === 0);
  const values = filled.map((field) => ({
    about: `${field.name} ${kindOf(field)}`,
    text: printLine([{ role: 'text', name: field.value ?? '' }]),
  }));
  const [best, second] = [...lines, ...values]
    .map(({ about, text }) => ({ text, shared: task.sharedWith(about).length }))
    .sort((a, b) => b.shared - a.shared);
  return best && best.shared > (second?.shared ?? 0) ? shorten(best.text, MAX_EXCERPT) : '';
}
