import type { Catalogue } from '../catalogue.ts';
import { TemplateError } from '../template/fault.ts';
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

/** The prompt whose variables this one has: itself if it declares any, or else the nearest that includes it. */
export function declarerOf(catalogue: Catalogue, name: string): string {
  if (catalogue.declared(name, 'vars')) return name;
  const includers = findIncluders(catalogue, (work) => {
    try {
      work();
    } catch (error) {
      // A fault in another file is for the check to tell.
      if (!(error instanceof TemplateError)) throw error;
    }
  });
  const names = new Set([name]);
  for (const one of names) {
    if (catalogue.declared(one, 'vars')) return one;
    for (const includer of includers.get(one) ?? []) names.add(includer);
  }
  return name;
}
