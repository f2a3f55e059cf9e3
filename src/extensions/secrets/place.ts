import { hostMatches } from '../../core/host-pattern.ts';
import type { Screen, ScreenNode } from '../../core/screen.ts';
import type { Binding } from './secret.ts';

/** Where a secret might go: a web address, or else an Android package or a desktop program. */
export interface Place {
  isPage: boolean;
  address: string;
}

/** A field's place is that of its own frame. */
export const placeOf = ({ kind, location }: Screen, field?: ScreenNode): Place => ({
  isPage: kind === 'Page',
  address: (kind === 'Page' && field?.origin) || location,
});

export const nameOfPlace = ({ isPage, address }: Place): string =>
  (isPage && (URL.parse(address)?.host || URL.parse(address)?.protocol)) || address;

/** The place as `--bind-secret` takes it. */
export const asBinding = (place: Place): string => (place.isPage ? '' : 'app:') + nameOfPlace(place);

export const isWithin = ({ hosts, apps }: Binding, { isPage, address }: Place): boolean =>
  isPage
    ? hosts.some((host) => hostMatches(host, address))
    : apps.some((app) => app.toLowerCase() === address.toLowerCase());
