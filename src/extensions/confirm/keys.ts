const ENTER = /^(numpad|kp)?(enter|return)$|^dpadcenter$/;
const MOVES_FOCUS = /^(tab|esc(ape)?|back|f6|(arrow|dpad)?(up|down|left|right))$/;
const MOVES_VIEW = /^(page(up|down)|pg(up|dn)|(move)?(home|end)|volume.*|recents|appswitch|notification|search|copy)$/;
const EDITS = /^(.|space|plus|backspace|(forward)?del(ete)?|cut|paste)$/u;
const COMMAND = /^(ctrl|control|cmd|command|meta|mod|controlormeta)(left)?$/;

/**
 * `enter` and `space` work the control with the focus. `move` may move the focus, `look` changes nothing, and `edit`
 * changes a field's text. A `shortcut` can do anything.
 */
type KeyKind = 'enter' | 'space' | 'move' | 'look' | 'edit' | 'shortcut';

const plain = (name: string): string => name.toLowerCase().replace(/^keycode_|(?<=.)[_-](?=.)/g, '');

function kindOf(chord: string): KeyKind {
  const modifiers = chord.split(/\+(?=.)/).map(plain);
  const key = modifiers.pop() ?? '';
  const held = modifiers.filter((name) => !name.startsWith('shift'));
  if (ENTER.test(key)) return 'enter';
  if (key === 'space') return 'space';
  if (held.some((name) => !COMMAND.test(name))) return 'shortcut';
  if (MOVES_FOCUS.test(key)) return 'move';
  if (MOVES_VIEW.test(key) || (held.length > 0 && /^[acf]$/.test(key))) return 'look';
  return (held.length > 0 ? /^[vxyz]$/ : EDITS).test(key) ? 'edit' : 'shortcut';
}

/** What each key of `press(keys)` does, however a surface spells it. */
export function keyKinds(keys: string): KeyKind[] {
  const spelled = keys
    .replace(/(^|\+) $/, '$1Space')
    .replace(/[\r\n]/g, ' Enter ')
    .replace(/^\t$/, 'Tab')
    .replace(/\s*\+\s*/g, '+')
    .trim();
  // A name may have spaces in it, as in "Page Down".
  const asOne = kindOf(spelled.replace(/\s+/g, ''));
  const isSeveral = /\s.*\+/.test(spelled) || asOne === 'shortcut' || asOne === 'edit';
  return isSeveral ? spelled.split(/\s+/).map(kindOf) : [asOne];
}
