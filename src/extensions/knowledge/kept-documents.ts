import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ErrandError } from '../../core/errors.ts';
import { documentsFolder } from '../../retrieval/store-paths.ts';
import { writeAtomically } from '../../util/files.ts';
import { isFile } from '../../util/paths.ts';
import type { Owner } from '../common/open-embeddings.ts';
import { readerFor, whyUnread } from './documents/read-document.ts';
import { addKnowledge, checkedName, removeKnowledge } from './manage-knowledge.ts';

const FILE_NAME = /^(?!\.)[^\\/:*?"<>|\p{Cc}]+$/u;
const MAX_NAME_BYTES = 200;

/** Where a set keeps its own copy of a document that has no path here, such as one dropped into the studio. */
export function copyPath({ environment }: Owner, set: string, name: string): string {
  if (!FILE_NAME.test(name) || Buffer.byteLength(name) > MAX_NAME_BYTES) {
    throw new ErrandError('input', `"${name}" cannot be a document's name. Rename the file.`);
  }
  if (!readerFor(name)) throw new ErrandError('input', `${name} was not added: ${whyUnread(name)}.`);
  return join(documentsFolder(environment.places.home, checkedName(set)), name);
}

/** Keeps and indexes a copy. One that cannot be read leaves the set as it was. */
export async function keepDocument(owner: Owner, set: string, name: string, bytes: Uint8Array, signal: AbortSignal) {
  const path = copyPath(owner, set, name);
  const before = isFile(path) ? readFileSync(path) : undefined;
  writeAtomically(path, bytes, 0o600);
  const report = await addKnowledge(owner, [path], signal, set);
  const [skipped] = report.skipped;
  if (!skipped) return report;
  if (before) writeAtomically(path, before, 0o600);
  else {
    removeKnowledge(owner, [path], set);
    rmSync(path, { force: true });
  }
  throw new ErrandError('input', `${name} was not added: ${skipped.reason}.`);
}
