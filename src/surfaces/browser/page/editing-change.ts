import { shorten } from '../../../util/text.ts';
import { focusedField, type Span, selectedSpan } from './caret.ts';
import { isWindowed } from './editor-text.ts';
import { keyboardTarget } from './editors.ts';
import { exactText, isSecret } from './fields.ts';
import { type Formats, formatsOf, formattedWords } from './formats.ts';
import { isTextInput } from './roles.ts';
import { copySelection } from './typing.ts';

/** What a call did in a field that its value does not show. */
export interface EditingChange {
  /** Its `words` are empty in a field that holds a secret. */
  selection?: { words: string; formats: string[] };
  /** `line` and `column` are null where the editor does not tell them. */
  caret?: { line: number | null; column: number | null };
  gained: { format: string; words: string }[];
  lost: { format: string; words: string }[];
  /** The formats that text typed at the caret will have, if they were switched. */
  next?: string[];
}

interface State {
  field: Element;
  hasFocus: boolean;
  text: string;
  span: Span | undefined;
  selected: string;
  /** Differs whenever the caret or the selection does. */
  place: string;
  formats: Formats;
  next: string[];
}

const MAX_WORDS = 80;
const MAX_LISTED = 4;
const UNPLACED = { line: null, column: null };

let before: State | undefined;

/** Such an editor gives its selection to a copy, but with none it may give the caret's line. */
function selectedByCopy(field: Element): string {
  const target = keyboardTarget(field);
  const span = target === field ? undefined : selectedSpan(target);
  const isEmpty = span ? span[0] === span[1] : getSelection()?.isCollapsed;
  return isEmpty ? '' : (copySelection(field) ?? '');
}

function placeOf(field: Element): string {
  const target = keyboardTarget(field);
  const selection = getSelection();
  const { x, y } = (
    target === field && selection?.rangeCount ? selection.getRangeAt(0) : target
  ).getBoundingClientRect();
  const origin = field.getBoundingClientRect();
  return `${x - origin.x} ${y - origin.y} ${selectedSpan(target)}`;
}

function stateOf(field: Element | undefined): State | undefined {
  if (!field?.isConnected) return undefined;
  const hasFocus = field === focusedField();
  const text = exactText(field);
  const span = hasFocus ? selectedSpan(field) : undefined;
  const unplaced = () => (isWindowed(field) ? selectedByCopy(field) : String(getSelection()));
  const selected = span ? text.slice(...span) : hasFocus ? unplaced() : '';
  const isRich = hasFocus && !isTextInput(field) && !isWindowed(field);
  const next = isRich ? ['bold', 'italic', 'underline'].filter((name) => document.queryCommandState(name)) : [];
  const place = `${span ?? (hasFocus && isWindowed(field) && placeOf(field))} ${selected}`;
  return { field, hasFocus, text, span, selected, place, formats: formatsOf(field), next };
}

/** A toolbar may take the focus from the editor that it works on. */
const stateNow = (): State | undefined => stateOf(focusedField() ?? before?.field);

export function noteEditing(): void {
  before = stateNow();
}

function caretOf({ text, span }: State): EditingChange['caret'] {
  const lines = span && text.slice(0, span[0]).split('\n');
  return lines ? { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 } : UNPLACED;
}

/** How the selection, the caret and the formatting differ from when `noteEditing` was last called. */
export function editingChange(): EditingChange | undefined {
  const now = stateNow();
  if (!now) return undefined;
  const { field, text, span, selected, formats } = now;
  const was = before?.field === field ? before : undefined;
  const isHidden = isSecret(field);
  const isSameText = was?.text === text;
  const listed = (has: Formats, others: Formats) =>
    formattedWords(text, has, others)
      .slice(0, isHidden ? 0 : MAX_LISTED)
      .map(({ format, words }) => ({ format, words: shorten(words, MAX_WORDS) }));
  const change: EditingChange = {
    gained: was && isSameText ? listed(formats, was.formats) : [],
    lost: was && isSameText ? listed(was.formats, formats) : [],
  };
  const hasMoved = now.hasFocus && now.place !== was?.place;
  if (hasMoved && (selected || (span && span[0] < span[1]))) {
    const covers = ([start, end]: Span) => span !== undefined && start <= span[0] && span[1] <= end;
    const names = [...formats].filter(([, spans]) => spans.some(covers)).map(([name]) => name);
    change.selection = { words: isHidden ? '' : shorten(selected, MAX_WORDS), formats: names };
  } else if (hasMoved && (was?.hasFocus ? isSameText : text.includes('\n')))
    change.caret = isHidden ? UNPLACED : caretOf(now);
  else if (was?.hasFocus && now.hasFocus && isSameText && !selected && `${was.next}` !== `${now.next}`)
    change.next = now.next.length > 0 ? now.next : ['plain'];
  return change.selection || change.caret || change.next || change.gained[0] || change.lost[0] ? change : undefined;
}
