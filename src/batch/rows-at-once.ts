import { ErrandError } from '../core/errors.ts';
import { isEmbedded } from '../models/model-spec.ts';
import type { Settings } from '../runtime/settings.ts';

export const USUAL_CONCURRENCY = 4;

/** `usesModel` is false where rows may need none, or may bring their own. */
export function rowsAtOnce(given: number | undefined, { surface, cdp, model }: Settings, usesModel: boolean): number {
  if (surface === 'browser' && !cdp) return given ?? (usesModel && isEmbedded(model) ? 1 : USUAL_CONCURRENCY);
  if ((given ?? 1) === 1) return 1;
  throw new ErrandError(
    'input',
    `With ${cdp ? '--cdp' : `--surface ${surface}`}, rows share one screen. Leave out --concurrency.`,
  );
}
