import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorText } from '../../core/errors.ts';
import type { RunParts } from '../../runtime/run-request.ts';
import { writeAtomically } from '../../util/files.ts';
import { isFile, isThere } from '../../util/paths.ts';

/** Beside the old script, and never over one that differs: its owner may have edited that. */
function freePath(path: string, source: string): string {
  const stem = path.replace(/(\.mended(-\d+)?)?(\.py)?$/, '');
  for (let number = 1; ; number++) {
    const candidate = `${stem}.mended${number > 1 ? `-${number}` : ''}.py`;
    if (!isThere(candidate) || (isFile(candidate) && readFileSync(candidate, 'utf8') === source)) return candidate;
  }
}

/** Saves a mended script in its run's folder and, if it can be, beside the script at `path`. Gives where it is. */
export function saveMended(source: string, path: string | undefined, { run, reporter }: RunParts): string {
  const kept = join(run.folder, 'mended.py');
  writeAtomically(kept, source);
  if (!path) return kept;
  try {
    const beside = freePath(path, source);
    writeAtomically(beside, source);
    return beside;
  } catch (error) {
    reporter.notice(errorText(error));
    return kept;
  }
}
