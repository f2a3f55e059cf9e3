import { resolve, sep } from 'node:path';
import { isFile } from '../../core/paths.ts';
import { readServers } from './server-config.ts';

const SCRIPT = /\.([cm]?[jt]s|py|sh|rb|pl|php|ps1|jar)$/i;

/** The programs and scripts under `project` that the commands in a file of servers name. */
export function scriptsNamedIn(file: string, project: string): string[] {
  const plain = (path: string) => path.replace(/\$\{workspaceFolder\}/g, () => project);
  return readServers(file)
    .flatMap(({ command, args, cwd = '.' }) =>
      command
        ? [command, ...args.filter((arg) => SCRIPT.test(arg))].map((path) => resolve(project, plain(cwd), plain(path)))
        : [],
    )
    .filter((path) => path.startsWith(project + sep) && isFile(path));
}
