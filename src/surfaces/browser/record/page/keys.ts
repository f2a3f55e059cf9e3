import { controlOf, correct, modifiersOf, page, report, retract, sight, targetOf } from './steps.ts';
import { endTyping, enterIn, fieldAt, isBlind, kindOf, willEdit } from './typing.ts';

const PRESSABLE = /^(.|Enter|Tab|Escape|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow\w+|F\d+)$/u;
/** The browser's own. What they lead to, such as another page, is recorded in their place. */
const BROWSERS =
  /^(F(5|6|11|12)|Alt\+(Arrow(Left|Right)|Home|d|Tab)|(Control|Meta)\+(Shift\+)?([tnwlrfpq\d+=[\]-]|Tab|F5|Page(Up|Down)))$/;
const EDITING =
  /^((Control|Alt|Meta)\+)?(Shift\+)?(Backspace|Delete|Insert|Home|End|Arrow(Left|Right))$|^(Control|Meta)\+(Shift\+)?[acvxzy]$/;
const VERTICAL = /(Arrow|Page)(Up|Down)$/;

/** The latest key, while the browser may yet make a click of it. */
let latest: { id: number; element: Element; key: number | undefined } | undefined;

function chordOf(event: KeyboardEvent): string {
  const key = event.key === ' ' ? 'Space' : event.key;
  const held = event.getModifierState('AltGraph') ? [] : modifiersOf(event);
  if ([...key].length > 1) return [...held, key].join('+');
  // A character already says whether Shift was down.
  return held.every((name) => name === 'Shift') ? key : [...held, key.toLowerCase()].join('+');
}

function staysInField(field: Element, chord: string): boolean {
  const kind = kindOf(field);
  // On a Mac, Option makes characters.
  if (/^(.|(Shift\+)?Space|Alt\+(Shift\+)?\P{ASCII})$/u.test(chord)) return true;
  if (isBlind(field)) return /^(Control|Meta)\+v$/.test(chord);
  return EDITING.test(chord) || (VERTICAL.test(chord) && (kind !== 'line' || field.matches('[type=number]')));
}

export function onKeyDown(event: KeyboardEvent): void {
  const element = targetOf(event);
  // Autofill sends a key that has no name.
  if (!element || event.isComposing || !PRESSABLE.test(event.key ?? '')) return;
  latest = undefined;
  const chord = chordOf(event);
  const field = fieldAt(element);
  if (BROWSERS.test(chord)) return;
  if (field && staysInField(field, chord)) {
    willEdit(field, { inserts: /^(Control|Meta)\+/.test(chord) || [...event.key].length > 1 ? '' : event.key });
    return;
  }
  if (field && /^(Shift\+)?Enter$/.test(chord) && /^(lines|editor|code)$/.test(kindOf(field)) && !isBlind(field)) {
    enterIn(field, chord);
    return;
  }
  // A list reports its own choice, and what is copied is reported where it is pasted.
  if ((element.closest('select') && event.key !== 'Tab') || /^(Control|Meta)\+c$/.test(chord)) return;
  endTyping();
  const view = sight();
  const control = controlOf(view, field ?? element);
  // A menu may keep the focus on something that is not its own control, and there the focus must stay.
  const key = control && page.encloses(element, control.element) ? control.key : undefined;
  const id = report({ kind: 'call', name: 'press', keys: key ? [key] : [], args: [chord] }, view);
  latest = field ? undefined : { id, element, key: control?.key };
}

/** Enter on a link, Space on a box and an arrow among radio buttons are clicks. Enter in a field stays a key. */
export function onKeyClick(event: MouseEvent): void {
  const element = targetOf(event);
  if (!latest || !element) return;
  const { id, key, element: focused } = latest;
  latest = undefined;
  if (element === focused && key) {
    correct(id, { kind: 'call', name: 'click', keys: [key] });
    return;
  }
  if (!element.matches('[type=radio]')) return;
  const view = sight();
  const radio = controlOf(view, element);
  if (!radio) return;
  retract(id);
  report({ kind: 'call', name: 'click', keys: [radio.key] }, view);
}

export function forgetKey(): void {
  latest = undefined;
}
