import { EXIT } from '../exit.ts';
import { print } from '../output.ts';
import { callHost } from './call-host.ts';
import { type Answer, DEFAULT_NAME } from './protocol.ts';

export function report({ text, outcome }: Answer): void {
  if (text) print(text);
  process.exitCode = EXIT[outcome];
}

export const act = async (calls: string[], { name = DEFAULT_NAME, whole = false }): Promise<void> =>
  report(await callHost(name, { command: 'act', calls: calls.join('\n'), whole }));

/** Reads `errand act` in its plain forms, which then need not wait for the parser of every command to load. */
export function plainAct([command, ...words]: string[]): Parameters<typeof act> | undefined {
  if (command !== 'act') return undefined;
  const at = words.indexOf('--name');
  const [, name] = at < 0 ? [] : words.splice(at, 2);
  const calls = words.filter((word) => word !== '--whole');
  if (calls.length === 0 || (at >= 0 && !name) || calls.some((word) => word.startsWith('-'))) return undefined;
  return [calls, { name, whole: calls.length < words.length }];
}
