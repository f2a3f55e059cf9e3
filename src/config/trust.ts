import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { ErrandError } from '../core/errors.ts';
import { writeAtomically } from '../core/files.ts';
import { settingInfo } from '../core/setting.ts';
import { plural } from '../core/text.ts';
import { scriptsNamedIn } from '../tools/mcp/named-scripts.ts';
import type { Places } from './places.ts';
import { type SettingValues, settingsFromFile } from './setting-source.ts';
import { SETTING_SCHEMAS } from './settings.ts';

const VERSION = 1;
const MAX_FOLDERS = 5000;

const hash = (content: string | Buffer): string => createHash('sha256').update(content).digest('hex');

export const needsTrust = (key: string): boolean => {
  const schema = SETTING_SCHEMAS.get(key);
  return Boolean(schema && settingInfo(schema).needsTrust);
};

const sensitivePart = (values: SettingValues) => Object.entries(values).filter(([key]) => needsTrust(key));

const statOf = (path: string) => statSync(path, { throwIfNoEntry: false });

/** A file, or all the files in a folder. Links are followed, each folder once. */
function filesAt(path: string, seen = new Set<string>()): string[] {
  const stats = statOf(path);
  if (!stats?.isDirectory()) return stats?.isFile() ? [path] : [];
  if (seen.has(realpathSync(path))) return [];
  if (seen.add(realpathSync(path)).size > MAX_FOLDERS) {
    throw new ErrandError('input', `Too much to trust: ${[...seen][0]} holds over ${plural(MAX_FOLDERS, 'folder')}.`);
  }
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesAt(join(path, name), seen));
}

/** A file of MCP servers, and the scripts that their commands name. */
const withScripts = (file: string, cwd: string): string[] =>
  statOf(file)?.isFile() ? [file, ...scriptsNamedIn(file, cwd)] : [];

/** All in the project's folder that could run a program or redirect a key: a label for each, and its content's hash. */
export function sensitiveItems({ project, cwd }: Places): [label: string, hash: string][] {
  if (!existsSync(project)) return [];
  const labelOf = (path: string) => relative(project, path).split(sep).join('/');
  const profiles = filesAt(join(project, 'profiles')).filter((path) =>
    /^profiles\/[^/]+\/profile\.yaml$/i.test(labelOf(path)),
  );
  const settings = [join(project, 'config.yaml'), ...profiles].flatMap((path) =>
    sensitivePart(settingsFromFile(path, cwd)).map(([key, value]) => ({ path, key, value })),
  );
  const pathsOf = (wanted: string) => settings.flatMap(({ key, value }) => (key === wanted ? (value as string[]) : []));
  const programs = new Set([
    ...[join(project, 'instruments'), ...pathsOf('instruments')].flatMap((folder) => filesAt(folder)),
    ...[join(project, 'mcp.json'), ...pathsOf('mcpConfig')].flatMap((file) => withScripts(file, cwd)),
  ]);
  return [
    ...settings.map(({ path, key, value }): [string, string] => [
      `${labelOf(path)}: ${key}`,
      hash(JSON.stringify(value)),
    ]),
    ...[...programs].map((path): [string, string] => [labelOf(path), hash(readFileSync(path))]),
  ];
}

const recordOf = ({ home, cwd }: Places): string => join(home, 'trust', `${hash(realpathSync(cwd))}.json`);

const grantFor = (places: Places): string =>
  JSON.stringify({
    version: VERSION,
    folder: realpathSync(places.cwd),
    content: hash(JSON.stringify(sensitiveItems(places))),
  });

/** Whether the user has trusted the project's folder as it is now. */
export function isTrusted(places: Places): boolean {
  if (places.project === places.home) return true;
  return existsSync(recordOf(places)) && readFileSync(recordOf(places), 'utf8') === grantFor(places);
}

export const grantTrust = (places: Places): void => writeAtomically(recordOf(places), grantFor(places));

export const revokeTrust = (places: Places): void => rmSync(recordOf(places), { force: true });
