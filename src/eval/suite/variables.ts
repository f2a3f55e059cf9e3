import { fill, PLACEHOLDER } from '../../core/placeholders.ts';
import type { Variables } from './schema.ts';

export const fillPattern = (pattern: string, vars: Variables): RegExp =>
  new RegExp(fill(pattern, vars, (value) => value.replace(/[\\^$.*+?()[\]{}|/-]/g, '\\$&')));

const SHELL_PIECE = new RegExp(`${PLACEHOLDER.source}|\\\\.|['"]`, 'gsu');

/** A command whose variables come from its environment, so that no value is ever read as shell syntax. */
export function fillCommand(command: string, vars: Variables): { command: string; env: Variables } {
  const env = Object.fromEntries(Object.entries(vars).map(([name, value]) => [`SUITE_${name}`, value]));
  if (process.platform === 'win32') return { command: command.replace(PLACEHOLDER, '"%SUITE_$1%"'), env };
  let open = '';
  const filled = command.replace(SHELL_PIECE, (piece, name?: string) => {
    if (name) return `${open}"$SUITE_${name}"${open}`;
    // Inside single quotes a backslash escapes nothing.
    const mark = open === "'" ? piece.slice(-1) : piece;
    if (mark === open) open = '';
    else if (!open && piece.length === 1) open = piece;
    return piece;
  });
  return { command: filled, env };
}
