import { resolve, sep } from 'node:path';
import { isFile } from '../../../util/paths.ts';
import { readServers } from './server-config.ts';

const SCRIPT = /\.([cm]?[jt]s|py|sh|rb|pl|php|ps1|jar)$/i;
const PACKAGE_RUNNER = /(^|[\\/])(npm|pnpm|yarn|bun)(\.\w+)?$/i;

/** The programs and scripts under `project` that the commands in a file of servers name. */
export function scriptsNamedIn(file: string, project: string): string[] {
  const plain = (text: string) =>
    text.replace(/\$\{workspaceFolder\}/g, () => project).replace(/\$\{[\w:]+:-([^}]*)\}/g, '$1');
  return readServers(file)
    .flatMap(({ command, args, env, cwd = '.' }) => {
      if (!command) return [];
      // A script may also stand in an option's value, in a shell's command line or in a variable such as NODE_OPTIONS.
      const words = [...args, ...Object.values(env)].map(plain).flatMap((text) => [text, ...text.split(/[\s="';&|]+/)]);
      const manifest = PACKAGE_RUNNER.test(command) ? ['package.json'] : [];
      const named = [plain(command), ...words.filter((word) => SCRIPT.test(word)), ...manifest];
      return named.map((path) => resolve(project, plain(cwd), path));
    })
    .filter((path) => path.startsWith(project + sep) && isFile(path));
}
