import { decodeText } from '../../util/files.ts';

/** The same bytes, unless they hold a secret: then the text that they stand for, redacted, in UTF-8. */
export function redactBytes(bytes: Buffer, redact: (text: string) => string): Buffer {
  const text = decodeText(bytes);
  const redacted = redact(text);
  return redacted === text ? bytes : Buffer.from(redacted);
}
