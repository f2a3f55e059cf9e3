import type { Screen } from '../../core/screen.ts';
import type { Surface } from '../../core/surface.ts';
import { NamedPlaces } from './named-places.ts';
import { asBinding, isWithin, type Place, placeOf } from './place.ts';
import { ScreenCensor } from './screen-censor.ts';
import { isBound, type Secret } from './secret.ts';

/** What is known of secrets on one surface. It outlives a run, as what was typed is still there for the next. */
export class SurfaceSecrets {
  readonly censor = new ScreenCensor();
  readonly named = new NamedPlaces();
  /** What has gone into password fields, by the name that it was given. */
  readonly passwords = new Map<string, Secret>();
  /** The latest screen, not redacted. */
  seen: Screen | undefined;
  private readonly agreed = new Set<string>();
  private readonly firstScreenIsStart: boolean;

  constructor(firstScreenIsStart: boolean) {
    this.firstScreenIsStart = firstScreenIsStart;
  }

  see(screen: Screen): void {
    if (!this.seen && this.firstScreenIsStart) this.named.addStart(placeOf(screen));
    this.seen = screen;
  }

  agree({ name }: Secret, place: Place): void {
    this.agreed.add(`${name} ${asBinding(place)}`);
  }

  allows(secret: Secret, place: Place): boolean {
    if (secret.anywhere) return true;
    if (isBound(secret)) return isWithin(secret, place);
    return this.named.has(place) || this.agreed.has(`${secret.name} ${asBinding(place)}`);
  }
}

const bySurface = new WeakMap<Surface, SurfaceSecrets>();

export function secretsOn(surface: Surface, firstScreenIsStart: boolean): SurfaceSecrets {
  const secrets = bySurface.get(surface) ?? new SurfaceSecrets(firstScreenIsStart);
  bySurface.set(surface, secrets);
  return secrets;
}
