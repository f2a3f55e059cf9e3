import type { Element } from '@crowecawcaw/xa11y';

type Described = Pick<Element, 'role' | 'name' | 'value' | 'editable' | 'raw'>;

const UIA_DOCUMENT = 50030;

/** xa11y hands its numbers to the system as they are. There, more means up on macOS and Windows, and left on macOS. */
export function wheelTurn(across: number, down: number, platform = process.platform): [number, number] {
  return [platform === 'darwin' ? 0 - across : across, platform === 'linux' ? down : 0 - down];
}

/** Windows calls both a web page and the text of Notepad or Word a Document, so only its class tells them apart. */
const isTextDocument = ({ raw }: Described): boolean =>
  raw.control_type_id === UIA_DOCUMENT && /edit|scintilla|^_WwG$/i.test(String(raw.class_name ?? ''));

function isPassword({ raw, name }: Described): boolean {
  // xa11y does not ask Windows whether a field is one, which leaves what the field is called.
  if ('control_type_id' in raw) return /passw(?:or)?d/i.test(`${raw.class_name} ${raw.automation_id} ${name}`);
  return Object.entries(raw).some(([key, value]) =>
    /password/i.test(key) ? value === true : /role/i.test(key) && /password|secure/i.test(String(value)),
  );
}

/** What kind of text field an element is, if it is one. */
export function fieldOf(element: Described): { editable: boolean; multiline: boolean; password: boolean } | undefined {
  if (isTextDocument(element)) return { editable: true, multiline: true, password: false };
  const { role, value, editable, raw } = element;
  if (role !== 'text_field' && role !== 'text_area') return undefined;
  const multiline = role === 'text_area' || /[\r\n]/.test(value ?? '') || /^rich/i.test(String(raw.class_name ?? ''));
  return { editable, multiline, password: isPassword(element) };
}
