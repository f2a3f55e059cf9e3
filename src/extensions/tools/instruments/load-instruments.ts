import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ErrandError, errorText, explainFileError } from '../../../core/errors.ts';
import type { Reporter } from '../../../core/reporter.ts';
import { descriptionFile, type Instrument, readInstrument } from './read-instrument.ts';

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

function foldersIn(place: string): string[] {
  if (!isFolder(place)) {
    throw new ErrandError('input', `The instruments folder ${place} does not exist. Check --instruments.`);
  }
  if (descriptionFile(place, ['skill'])) return [place];
  const names = readdirSync(place).filter((name) => !/^(\.|node_modules$|__MACOSX$)/.test(name));
  const inner = names
    .sort()
    .map((name) => join(place, name))
    .filter(isFolder);
  return inner.length === 0 && descriptionFile(place) ? [place] : inner;
}

/** The instruments in these places; of two with one name, the first wins. A broken one is named and left out. */
export function loadInstruments(places: string[], reporter: Reporter): Instrument[] {
  const byName = new Map<string, Instrument>();
  for (const folder of places.flatMap(foldersIn)) {
    try {
      const instrument = readInstrument(folder);
      if (!byName.has(instrument.name)) byName.set(instrument.name, instrument);
    } catch (error) {
      reporter.notice(`${errorText(explainFileError(error))} It is left out.`);
    }
  }
  return [...byName.values()];
}
