import type { Screen } from '../../core/screen.ts';
import { NamedPlaces } from './named-places.ts';
import { asBinding, isWithin, type Place, placeOf } from './place.ts';
import { ScreenCensor } from './screen-censor.ts';
import { isBound, type Secret } from './secret.ts';

/** What is known of secrets on one surface. */
export class SurfaceSecrets {
  readonly censor = new ScreenCensor();
  readonly named = new NamedPlaces();
  /** What has gone into password fields, by the name that it was given. */
  readonly passwords = new Map<string, Secret>();
  /** Those that the agent made up in this run, each with the fields that got it. Nobody else knows them. */
  readonly invented = new Map<Secret, { place: string; fields: Set<unknown> }>();
  /** Gets the next screen, before that is redacted. */
  onNextScreen: ((screen: Screen) => void) | undefined;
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
    const { onNextScreen } = this;
    this.onNextScreen = undefined;
    onNextScreen?.(screen);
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
