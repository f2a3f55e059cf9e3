import { placeholderOf } from '../../agent/redaction.ts';
import { printLiteral } from '../../core/call.ts';
import { escapeRegExp } from '../../util/text.ts';
import type { Redactor } from './redactor.ts';
import { rarityOf } from './value-finder.ts';

/** How much of the task stands for "this very place in it". */
const [BEFORE, AFTER] = [24, 8];

interface TypedPassword {
  name: string;
  value: string;
  /** The name of its field, the call that typed it, and the task. */
  label: string;
  call: string;
  task: string;
  /** What could be seen before it was typed. */
  screen: string;
}

const placesOf = (value: string, text: string): number[] =>
  Array.from(
    text.matchAll(new RegExp(`(?<![\\p{L}\\p{N}])${escapeRegExp(value)}(?![\\p{L}\\p{N}])`, 'gu')),
    ({ index }) => index,
  );

/**
 * Hides a password from now on. One that is also an ordinary word here, as "admin" is on an admin's page, is hidden
 * only where it stands as the password: hiding it everywhere would garble addresses and controls, and give it away.
 */
export function hidePassword(redactor: Redactor, { name, value, label, call, task, screen }: TypedPassword): void {
  const rarity = rarityOf(value);
  const inTask = placesOf(value, task);
  const hasOtherUse = inTask.length > 1 && /^(\p{L}+|\d+)$/u.test(value);
  const isOrdinary = rarity === 'common' || (rarity === 'word' && (hasOtherUse || placesOf(value, screen).length > 0));
  if (!isOrdinary) {
    redactor.typing(name, value);
    return;
  }
  const printed = printLiteral(value).slice(1, -1);
  const at = call.lastIndexOf(`"${printed}`) + 1;
  if (at > 0 && !call.includes(placeholderOf(name)))
    redactor.watchPhrase(name, call.slice(0, at), printed, call.slice(at + printed.length));
  const before = (place: number) => task.slice(Math.max(0, place - BEFORE), place);
  const words = label.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  const labelled = inTask.filter((place) => {
    const lead = before(place).split(value).at(-1)?.toLowerCase();
    return words.some((word) => lead?.includes(word));
  });
  for (const place of labelled.length > 0 ? labelled : inTask) {
    const end = place + value.length;
    redactor.watchPhrase(name, before(place), value, task.slice(end, end + AFTER));
  }
}
