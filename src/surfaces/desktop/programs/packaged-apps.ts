import { execFileSync } from 'node:child_process';
import { z } from 'zod';
import { type Program, simplify } from './program.ts';

const LIST_MS = 15_000;
const SCRIPT = '[Console]::OutputEncoding = [Text.Encoding]::UTF8; ConvertTo-Json -InputObject @(Get-StartApps)';

const startApps = z.array(z.object({ Name: z.string(), AppID: z.string() }));

/** Of the apps in Windows' Start menu, those from a package, such as Calculator. They have no shortcut file. */
export const parseStartApps = (json: string): Program[] =>
  startApps
    .parse(JSON.parse(json.trim()))
    .filter(({ AppID }) => /^[\w.-]+![\w.-]+$/.test(AppID))
    .map(({ Name, AppID }) => ({
      name: Name,
      names: [simplify(Name)],
      kinds: [],
      command: ['explorer.exe', `shell:AppsFolder\\${AppID}`],
    }));

let known: Program[] | undefined;

/** PowerShell takes a second to start, so it is asked once. */
export function packagedApps(): Program[] {
  const options = { encoding: 'utf8', timeout: LIST_MS, windowsHide: true } as const;
  known ??= parseStartApps(
    execFileSync('powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', SCRIPT], options),
  );
  return known;
}
