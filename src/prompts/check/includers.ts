import type { Catalogue } from '../catalogue.ts';
import { fileExpressions, mayReferToFiles, namesIn, stringsIn } from './references.ts';

/** For each prompt that another includes, extends or imports, the names of those others, in any layer. */
export function findIncluders(catalogue: Catalogue, attempt: (work: () => void) => void): Map<string, Set<string>> {
  const includers = new Map<string, Set<string>>();
  for (const file of catalogue.files()) {
    attempt(() => {
      if (!mayReferToFiles(file.source.text)) return;
      const { body } = file.template;
      // A computed name may be any that starts with one of the file's strings, as in `"parts/" ~ name`.
      const guesses = () =>
        stringsIn(body).flatMap((start) => [
          start,
          ...catalogue.names().filter((name) => start && name.startsWith(start)),
        ]);
      for (const written of fileExpressions(body).flatMap((expression) => namesIn(expression)?.flat() ?? guesses())) {
        const name = catalogue.lookUp(written)[0]?.name;
        if (name && name !== file.name) includers.set(name, new Set(includers.get(name)).add(file.name));
      }
    });
  }
  return includers;
}
