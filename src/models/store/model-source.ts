import { readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { ErrandError } from '../../core/errors.ts';
import { sha256 } from '../../util/digest.ts';

/**
 * `choice` is a quantisation, or the path of a GGUF file in the repository. `key` names its folder in the store;
 * the keys of all the imports of one folder start with `family`.
 */
export type ModelSource =
  | { kind: 'file'; path: string }
  | { kind: 'folder'; path: string; choice?: string; key: string; family: string }
  | { kind: 'hub'; repo: string; choice?: string; key: string };

const HUB_ID = /^(\w[\w.-]*\/\w[\w.-]*)(?:[:/](.+))?$/;

const keyOf = (...parts: (string | undefined)[]): string =>
  parts
    .filter(Boolean)
    .join('/')
    .replaceAll('/', '--')
    .replace(/[^\w.-]/g, '_');

const shortHash = (text: string): string => sha256(text).slice(0, 8);

export function hubSource(id: string): Extract<ModelSource, { kind: 'hub' }> {
  const [, repo, choice] = HUB_ID.exec(id) ?? [];
  if (!repo || /\.gguf$/i.test(repo)) {
    throw new ErrandError(
      'input',
      `There is no model at ${resolve(id)}. After "local:" give a .gguf file, a folder of safetensors, ` +
        'or a hub repository as OWNER/NAME.',
    );
  }
  return { kind: 'hub', repo, choice, key: keyOf(repo, choice) };
}

/** Changes when the folder's files do, so that retrained weights are imported again. */
function fingerprint(folder: string): string {
  const files = readdirSync(folder).filter((name) => /\.(safetensors|json|jinja)$/.test(name));
  const facts = files.sort().map((name) => {
    const { size, mtimeMs } = statSync(join(folder, name));
    return [name, size, mtimeMs];
  });
  return shortHash(JSON.stringify(facts));
}

/** Reads what follows `local:`. What exists on disk wins over a repository of the same name. */
export function modelSource(id: string): ModelSource {
  const [, location = id, choice] = /^(.+):([QF]\w+)$/i.exec(id) ?? [];
  const path = resolve(location.replace(/^~(?=[/\\])/, homedir()));
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) return hubSource(id);
  if (!found.isDirectory()) return { kind: 'file', path };
  const family = `${keyOf(basename(path), shortHash(path), choice)}@`;
  return { kind: 'folder', path, choice, family, key: family + fingerprint(path) };
}
