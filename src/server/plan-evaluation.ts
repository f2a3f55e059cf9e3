import { savedVariantNames } from '../config/saved-variants.ts';
import { loadSuite } from '../eval/suite/load-suite.ts';
import { type Variant, variantsOf } from '../runtime/variant.ts';
import type { Plan } from './evaluations.ts';
import type { Asked } from './kept-evaluations.ts';
import { checkPath, checkVariant } from './path-guard.ts';
import { withProfilesOf } from './prompt-scope.ts';
import { optionsFor, type Services } from './services.ts';
import { readVariant } from './variants.ts';

/** Checks what was asked, and works out all that it takes. */
export async function planEvaluation(services: Services, asked: Asked): Promise<Plan> {
  const { suite: file, compare, repeats, model } = asked;
  const { places } = services.resources.environment;
  checkPath(file, places);
  for (const variant of compare) checkVariant(variant, places);
  const loaded = await loadSuite(file, {}, places.cwd);
  const saved = savedVariantNames(places).filter((name) => compare.includes(name));
  const shared = withProfilesOf(services, { model }, saved);
  const { signal: _signal, url: _url, session: _session, ...flags } = optionsFor(services, shared);
  // The server's address and price are for its own model, and must not go with any that a variant names.
  const withAddress = ({ name, settings }: Variant): Variant => {
    const { baseUrl, price } = optionsFor(services, settings);
    return { name, settings: settings.model ? { ...settings, baseUrl, price } : settings };
  };
  return {
    suite: { ...loaded, repeats: repeats ?? loaded.repeats },
    variants: variantsOf(compare, places).map(withAddress),
    versions: Object.fromEntries(saved.map((name) => [name, readVariant(services, name).version])),
    flags,
    asked,
  };
}
