const F1 = 0xffbe;
const UNICODE = 0x1000000;

const NAMED: Record<string, number> = {
  Backspace: 0xff08,
  Tab: 0xff09,
  Enter: 0xff0d,
  Escape: 0xff1b,
  Home: 0xff50,
  ArrowLeft: 0xff51,
  ArrowUp: 0xff52,
  ArrowRight: 0xff53,
  ArrowDown: 0xff54,
  PageUp: 0xff55,
  PageDown: 0xff56,
  End: 0xff57,
  Insert: 0xff63,
  Delete: 0xffff,
  Space: 0x20,
  Shift: 0xffe1,
  Ctrl: 0xffe3,
  Alt: 0xffe9,
  Meta: 0xffeb,
};

/** X's number for a character or a key's name. */
export function keysymOf(key: string): number {
  if (/^F\d+$/.test(key)) return F1 + Number(key.slice(1)) - 1;
  const code = key.codePointAt(0) ?? 0;
  return NAMED[key] ?? (code < 0x100 ? code : UNICODE + code);
}
