import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { storeName } from '../../config/store-name.ts';
import { ErrandError } from '../../core/errors.ts';
import { parseScript, type Script } from '../../scripts/script/script.ts';
import { asSkill } from '../../scripts/skills/skill.ts';
import { skillFolders } from '../../scripts/skills/skill-folders.ts';
import { digest } from '../../util/digest.ts';
import { readText, writeAtomically } from '../../util/files.ts';
import { readJsonLines, refuseNewerFormat } from '../../util/json-lines.ts';
import { isFile, isFolder } from '../../util/paths.ts';
import { Refusal } from '../refusal.ts';
import type { Asked } from '../run-settings.ts';
import type { Services } from '../services.ts';

const VERSION = 1;

export interface StoredScript {
  name: string;
  source: string;
  /** What it is played with, such as its sign-in. */
  settings: Asked;
  /** It lies among the kept scripts, which a task in words can ask for. */
  kept: boolean;
}

const folderOf = ({ home, resources }: Services, kept: boolean): string =>
  kept ? skillFolders(resources.environment.places).home : join(home, 'scripts');

const pathOf = (services: Services, name: string, kept: boolean): string =>
  join(folderOf(services, kept), `${name}.py`);

const settingsPath = (services: Services, name: string): string => join(folderOf(services, false), `${name}.json`);

export const hasScript = (services: Services, name: string): boolean =>
  [false, true].some((kept) => isFile(pathOf(services, name, kept)));

export function scriptNames(services: Services): string[] {
  const folders = [false, true].map((kept) => folderOf(services, kept)).filter(isFolder);
  const names = folders.flatMap((folder) => readdirSync(folder)).flatMap((file) => /^(.+)\.py$/.exec(file)?.[1] ?? []);
  return [...new Set(names)].filter((name) => storeName.safeParse(name).success && hasScript(services, name)).sort();
}

export function readStored(services: Services, name: string): StoredScript {
  if (!hasScript(services, name)) throw new Refusal(404, `There is no script "${name}".`);
  const kept = !isFile(pathOf(services, name, false));
  const [stored] = readJsonLines<{ version: number; settings?: Asked }>(settingsPath(services, name));
  refuseNewerFormat(settingsPath(services, name), stored?.version, VERSION);
  return { name, source: readText(pathOf(services, name, kept)), settings: stored?.settings ?? {}, kept };
}

export const revisionOf = ({ source, settings, kept }: StoredScript): string =>
  digest([source, settings, kept]).slice(0, 16);

/** The script, if it is still the version that the caller has seen. */
export function readAsSeen(services: Services, name: string, revision: string | undefined): StoredScript {
  const stored = readStored(services, name);
  if (revision === undefined || revision === revisionOf(stored)) return stored;
  throw new Refusal(409, `The script "${name}" has been changed elsewhere since it was opened here.`);
}

/** Refuses a script that could not be played, or as a kept one be asked for. */
export function writeStored(services: Services, { name, source, settings, kept }: StoredScript): void {
  const path = pathOf(services, name, kept);
  const script = parseScript(source);
  if (kept) asSkill(name, path, script);
  const moved = hasScript(services, name) && readStored(services, name).kept !== kept;
  if (moved && isFile(path)) throw new Refusal(409, `There is already a kept script of the name "${name}".`);
  writeAtomically(settingsPath(services, name), JSON.stringify({ version: VERSION, settings }), 0o600);
  writeAtomically(path, script.source, 0o600);
  if (moved) rmSync(pathOf(services, name, !kept));
}

export function removeStored(services: Services, { name, kept }: StoredScript): void {
  rmSync(pathOf(services, name, kept));
  rmSync(settingsPath(services, name), { force: true });
}

/** One that was broken in another editor is still shown, so that it can be mended. */
export function describeScript(services: Services, stored: StoredScript) {
  const changed = statSync(pathOf(services, stored.name, stored.kept)).mtime.toISOString();
  let script: Partial<Script> = {};
  let fault: string | undefined;
  try {
    script = parseScript(stored.source);
  } catch (error) {
    if (!(error instanceof ErrandError)) throw error;
    fault = error.message;
  }
  const parameters = (script.parameters ?? []).map(({ name, value }) => ({
    name,
    value: value === null ? undefined : String(value),
  }));
  return { ...stored, revision: revisionOf(stored), changed, task: script.task, url: script.url, parameters, fault };
}
