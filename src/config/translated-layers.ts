import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { packagePath } from '../util/package-root.ts';
import { isFile, isFolder, isInside } from '../util/paths.ts';
import type { Layer } from './profiles.ts';

const isTranslation = ({ folder }: Layer): boolean => isFile(join(folder, 'translation.json'));

/**
 * The profiles' layers and the default one, with each translation right above what it translates: its own folder
 * above the default prompts, and its `profiles/NAME` above that shipped profile. So it hides no other profile's changes.
 */
export function withTranslations(profiles: Layer[], lowest: Layer): Layer[] {
  const translations = profiles.filter(isTranslation);
  const above = (layer: Layer): Layer[] =>
    translations.flatMap(({ name, folder: root }) => {
      const folder = join(root, 'profiles', basename(layer.folder));
      const isThere = isFolder(folder) && isInside(realpathSync.native(root), realpathSync.native(folder));
      return isThere && dirname(layer.folder) === packagePath('prompts')
        ? { name, folder, translates: layer.folder }
        : [];
    });
  return [
    ...profiles.filter((layer) => !translations.includes(layer)).flatMap((layer) => [...above(layer), layer]),
    ...translations.map((layer) => ({ ...layer, translates: lowest.folder })),
    lowest,
  ];
}
