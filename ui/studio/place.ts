import { useEffect, useRef } from 'preact/hooks';
import { watched } from './watched.ts';

/** Where the studio is: `#/view?key=value`. All that is worth a link or a reload is kept there. */
export interface Place {
  view: string;
  query: Partial<Record<string, string>>;
}

type Query = Record<string, string | number | undefined>;

function placeOf(link: string): Place {
  const [view = '', search] = link.replace(/^#\/?/, '').split('?');
  return { view, query: Object.fromEntries(new URLSearchParams(search)) };
}

export function linkTo(view: string, query: Query = {}): string {
  const given = Object.entries(query).flatMap(([key, value]) =>
    value === undefined || value === '' ? [] : [[key, `${value}`]],
  );
  return `#/${view}${given.length > 0 ? `?${new URLSearchParams(given)}` : ''}`;
}

export function goTo(view: string, query?: Query): void {
  location.hash = linkTo(view, query);
}

/** For after a wait. `move` does nothing once the component has gone, so a late reply moves nobody who has moved on. */
export function useWhileHere<Given extends unknown[]>(move: (...given: Given) => void): (...given: Given) => void {
  const isHere = useRef(true);
  useEffect(
    () => () => {
      isHere.current = false;
    },
    [],
  );
  return (...given) => void (isHere.current && move(...given));
}

export const useGoTo = (): typeof goTo => useWhileHere(goTo);

/** Browsers ignore an address that is rewritten too often, as it is while an arrow key is held. */
const ADDRESS_REST_MS = 100;

const place = watched(placeOf(location.hash));
let rewriting: ReturnType<typeof setTimeout> | undefined;

function arrive(at: Place): void {
  clearTimeout(rewriting);
  place.set(at);
}

addEventListener('hashchange', () => arrive(placeOf(location.hash)));

/** Changes part of the query, and leaves the Back button as it is. */
export function amend(changes: Query): void {
  const { view, query } = place.get();
  const link = linkTo(view, { ...query, ...changes });
  arrive(placeOf(link));
  rewriting = setTimeout(() => history.replaceState(null, '', link), ADDRESS_REST_MS);
}

export const usePlace = place.use;
