import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { ErrandError, errorText } from '../../../core/errors.ts';
import type { Host } from '../../../models/host.ts';
import { writeAtomically } from '../../../util/files.ts';
import { npmInstall } from '../../../util/npm-install.ts';

const VERSION = '1.0.0';
const FETCH_MS = 120_000;

const packageOf = (language: string): string => `@tesseract.js-data/${language}`;
const fileIn = (language: string): string => `${packageOf(language)}/4.0.0_best_int/${language}.traineddata.gz`;

/** Where there is no registry, the package can be installed beside Errand. */
const besideErrand = (language: string): string | undefined =>
  createRequire(import.meta.url)
    .resolve.paths(packageOf(language))
    ?.map((folder) => join(folder, fileIn(language)))
    .find(existsSync);

async function fetchData(language: string, folder: string, { env, reporter, signal }: Host): Promise<Buffer> {
  reporter.notice(`Fetching the OCR data for "${language}" into ${folder}. This is needed once.`);
  const scratch = mkdtempSync(join(folder, 'fetching-'));
  try {
    const args = ['--fetch-retries=0', `${packageOf(language)}@${VERSION}`];
    await npmInstall(scratch, args, { env, signal, timeout: FETCH_MS });
    return readFileSync(join(scratch, 'node_modules', fileIn(language)));
  } catch (error) {
    signal?.throwIfAborted();
    throw new ErrandError('setup', `npm could not fetch ${packageOf(language)}: ${errorText(error)}`);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Given damaged data, Tesseract throws where nothing can catch it. */
function isWhole(packed: Buffer): boolean {
  try {
    return gunzipSync(packed).length > 0;
  } catch {
    return false;
  }
}

/** The folder that holds Tesseract's data for these languages, which is fetched if it is not there. */
export async function languageFolder(languages: string[], host: Host): Promise<string> {
  const folder = join(host.cache, 'ocr', VERSION);
  mkdirSync(folder, { recursive: true });
  for (const language of languages) {
    const path = join(folder, `${language}.traineddata.gz`);
    if (existsSync(path) && isWhole(readFileSync(path))) continue;
    const installed = besideErrand(language);
    const data = installed ? readFileSync(installed) : await fetchData(language, folder, host);
    if (!isWhole(data)) throw new ErrandError('setup', `the package ${packageOf(language)} is damaged`);
    writeAtomically(path, data);
  }
  return folder;
}
