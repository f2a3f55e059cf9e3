import { errorText } from '../../../core/errors.ts';
import { hasXfaForm, openPdf, pageText } from '../../../util/pdf-pages.ts';
import { shorten } from '../../../util/text.ts';
import { type Passage, passagesOf, Unreadable } from './passage.ts';

function explain(error: unknown): Unreadable {
  if (error instanceof Error && error.name === 'PasswordException') {
    return new Unreadable('it is encrypted. Save a copy without the password');
  }
  return new Unreadable(`it is not a whole PDF (${errorText(error).replace(/\.$/, '')})`);
}

async function pageTexts(bytes: Uint8Array, warn: (fault: string) => void): Promise<string[]> {
  const pdf = await openPdf(bytes);
  try {
    if (await hasXfaForm(pdf)) warn('it has an XFA form, some of whose values may not be on its pages');
    const texts = [];
    for (let number = 1; number <= pdf.numPages; number++) texts.push(await pageText(pdf, number));
    return texts;
  } finally {
    await pdf.loadingTask.destroy();
  }
}

/** A page at a time. `warn` hears of the pages that gave nothing. */
export async function readPdf(bytes: Uint8Array, warn: (fault: string) => void) {
  const texts = await pageTexts(bytes, warn).catch((error) => {
    throw explain(error);
  });
  const blank = texts.flatMap((text, index) => (text.trim() ? [] : [index + 1]));
  if (blank.length === texts.length) throw new Unreadable('it has no text, so it may be a scan. Run it through OCR');
  if (blank.length > 0) warn(`no text on page ${shorten(blank.join(', '), 100)}`);
  return texts.flatMap((text, index): Passage[] => passagesOf(text, { place: `page ${index + 1}` }));
}
