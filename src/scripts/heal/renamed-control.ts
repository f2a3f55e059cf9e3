import type { ControlReference } from '../../core/call.ts';
import { type Control, isControl, type Screen } from '../../core/screen.ts';
import { denies } from '../../extensions/common/page/wording.ts';
import { findTargets, referenceWith } from '../play/find-target.ts';

/** Words that a button may gain or lose and still do the same. "Delete all" and "Save draft" do not. */
const IDLE_WORDS = new Set('a an the this my your our now changes form please here it'.split(' '));
const PRESSED = ['button', 'link', 'menuitem', 'tab'];
const TYPED_IN = ['textbox', 'searchbox', 'spinbutton', 'combobox'];

/** A count in brackets comes and goes, where any other figure may name a record. */
const wordsOf = (name: string): string[] =>
  name
    .toLowerCase()
    .replace(/[([]\d+[)\]]|(?<=\p{L})[-‐](?=\p{L})/gu, '')
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** The words that one name has beyond the other, if it holds all of the other's in a row. */
function extraWords(a: string[], b: string[]): string[] | undefined {
  if (a.join('') === b.join('')) return [];
  const [fewer, more] = a.length < b.length ? [a, b] : [b, a];
  const at = more.findIndex((_, start) => fewer.every((word, index) => more[start + index] === word));
  return fewer.length > 0 && at >= 0 ? more.toSpliced(at, fewer.length) : undefined;
}

/**
 * The one control that is clearly the one that a reference meant, under another name. `isTaken` tells the controls that
 * the script names elsewhere, and `topic` is text whose words a button may gain, as "Send" does in "Send order".
 */
export function renamedControl(
  reference: ControlReference,
  screen: Screen,
  isTaken: (control: Control) => boolean,
  topic: string,
): Control | undefined {
  const old = wordsOf(reference.name);
  const known = new Set(wordsOf(topic));
  const roles = [PRESSED, TYPED_IN].find((kind) => kind.includes(reference.role)) ?? [reference.role];
  const isLikeIt = ({ role, name }: Control): boolean => {
    const extra = roles.includes(role) && extraWords(old, wordsOf(name));
    if (!extra || denies(extra.join(' ')) || extra.some((word) => /\d|^(all|and|every\w*|other)$/.test(word)))
      return false;
    if (roles === TYPED_IN) return extra.length <= 2;
    const hasGained = wordsOf(name).length > old.length;
    return extra.every((word) => IDLE_WORDS.has(word) || (hasGained && known.has(word)));
  };
  const fits = (control: Control) =>
    findTargets(screen, referenceWith(reference, { role: control.role, name: control.name })).includes(control);
  const [only, other] = screen.nodes.filter(isControl).filter((one) => !isTaken(one) && isLikeIt(one) && fits(one));
  return other ? undefined : only;
}
