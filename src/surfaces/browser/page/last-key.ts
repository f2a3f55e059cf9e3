import { keepListening } from '../hooks/channel.ts';

let last: Event | undefined;

function onKey(event: Event): void {
  last = event;
}

keepListening(() => addEventListener('keydown', onKey, true));

/** Whether the page has used the latest key itself, so that the browser would do nothing for it. */
export function wasKeyTaken(): boolean {
  const isTaken = last?.defaultPrevented ?? false;
  last = undefined;
  return isTaken;
}
