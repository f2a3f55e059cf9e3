import { basename } from 'node:path';
import { type Program, simplify } from './program.ts';

const ESCAPES: Record<string, string> = { s: ' ', n: '\n', t: '\t', r: '\r', '\\': '\\' };
/** These start some other program, so their names say nothing about which. */
const LAUNCHERS =
  /^(?:env|flatpak|snap|(?:ba|z|da)?sh|python[\d.]*|java|perl|ruby|node|gjs|wine|pkexec|sudo|gapplication|exo-open|xdg-open)$/;

/** The words of an `Exec` line, by the quoting rules of desktop entries, without the places for files. */
function splitCommand(line: string): string[] {
  const words =
    line
      .replace(/\\([sntr\\])/g, (_, letter: string) => ESCAPES[letter] ?? '')
      .match(/(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^\s"])+/g) ?? [];
  return words
    .filter((word) => !/^(?:%[a-zA-Z]|@@u?)$/.test(word))
    .map((word) =>
      word
        .replace(
          /"((?:[^"\\]|\\.)*)"|'([^']*)'/g,
          (_, double?: string, single?: string) => single ?? double?.replace(/\\(["`$\\])/g, '$1') ?? '',
        )
        .replace(/%(.)/g, (_, code: string) => (code === '%' ? '%' : '')),
    );
}

/** The program of a freedesktop.org `.desktop` file, if it is one that a menu would show and that has a window. */
export function parseDesktopEntry(id: string, text: string): Program | undefined {
  const section = text.split(/^\[/m).find((part) => part.startsWith('Desktop Entry]')) ?? '';
  const fields = new Map(
    [...section.matchAll(/^([^#=\s]+)[ \t]*=(.*)$/gm)].map(([, key, value]) => [key, value?.trim()]),
  );
  const [name, [file, ...args]] = [fields.get('Name'), splitCommand(fields.get('Exec') ?? '')];
  const unlisted = ['Hidden', 'NoDisplay', 'Terminal'].some((key) => fields.get(key) === 'true');
  if (!name || !file || unlisted || fields.get('Type') !== 'Application') return undefined;

  const locale = (process.env.LC_ALL || process.env.LC_MESSAGES || process.env.LANG || '').replace(/\..*/, '');
  const translated = (key: string) =>
    [key, `${key}[${locale}]`, `${key}[${locale.replace(/_.*/, '')}]`].flatMap((variant) => fields.get(variant) ?? []);
  const executable = LAUNCHERS.test(basename(file)) ? '' : basename(file);
  const names = [...translated('Name'), id, executable, fields.get('StartupWMClass') ?? ''];
  const kinds = [...translated('GenericName'), ...translated('Keywords').flatMap((words) => words.split(';'))];
  const categories = fields.get('Categories')?.split(';') ?? [];
  return {
    name,
    names: names.map(simplify).filter(Boolean),
    kinds: [...kinds, ...categories].map(simplify).filter(Boolean),
    entry: id,
    windowClass: fields.get('StartupWMClass'),
    command: [file, ...args],
  };
}
