import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { writeAtomically } from '../core/files.ts';
import { settingInfo } from '../core/setting.ts';
import type { Places } from './places.ts';
import { type SettingValues, settingsFromFile } from './setting-source.ts';
import { SETTING_SCHEMAS } from './settings.ts';

const VERSION = 1;

const hash = (content: string | Buffer): string => createHash('sha256').update(content).digest('hex');

export const needsTrust = (key: string): boolean => {
  const schema = SETTING_SCHEMAS.get(key);
  return Boolean(schema && settingInfo(schema).needsTrust);
};

const sensitivePart = (values: SettingValues) => Object.entries(values).filter(([key]) => needsTrust(key));

/** All in the project's folder that could run a program or redirect a key: a label for each, and its content's hash. */
export function sensitiveItems({ project, cwd }: Places): [label: string, hash: string][] {
  if (!existsSync(project)) return [];
  const files = (readdirSync(project, { recursive: true }) as string[]).map((file) => file.split(sep).join('/')).sort();
  return files.flatMap((file): [string, string][] => {
    const path = join(project, file);
    if (/^(config|profiles\/[^/]+\/profile)\.yaml$/.test(file)) {
      const settings = sensitivePart(settingsFromFile(path, cwd));
      return settings.map(([key, value]) => [`${file}: ${key}`, hash(JSON.stringify(value))]);
    }
    const isProgram = /^(instruments\/|mcp\.json$)/.test(file) && statSync(path, { throwIfNoEntry: false })?.isFile();
    return isProgram ? [[file, hash(readFileSync(path))]] : [];
  });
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
