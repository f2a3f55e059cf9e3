import { zipSync } from 'fflate';
import mammoth from 'mammoth';
import { damaged } from '../../../util/office/xml-part.ts';
import { partReader, rootOf, textIn, xmlNames } from './office-parts.ts';
import { type Passage, passagesOf } from './passage.ts';
import { readHtml } from './read-html.ts';

const STYLES = ["p[style-name='Title'] => h1:fresh", 'comment-reference => sup'];

/** A section at a time, with its tables, notes and comments, and then the headers and footers. */
export async function readWord(bytes: Uint8Array): Promise<Passage[]> {
  const read = partReader(bytes);
  const parts = new Map(xmlNames(bytes).map((name) => [name, read(name) ?? new Uint8Array()]));
  // Mammoth would unpack without a limit, so it gets only what has been unpacked within ours.
  const buffer = Buffer.from(zipSync(Object.fromEntries(parts), { level: 0 }));
  const convertImage = mammoth.images.imgElement(async () => ({ src: '' }));
  const { value } = await mammoth
    .convertToHtml({ buffer }, { styleMap: STYLES, includeEmbeddedStyleMap: false, convertImage })
    .catch((error) => Promise.reject(damaged(error)));
  const margins = [...parts].flatMap(([name, part]) =>
    /^word\/(header|footer)\d*\.xml$/.test(name) ? textIn(rootOf(part)).trim() : [],
  );
  const html = value.replace(/<input type="checkbox"( checked)?[^>]*>/g, (_, checked) => (checked ? '☑' : '☐'));
  return [...readHtml(html), ...passagesOf([...new Set(margins)].join('\n'), { place: 'header and footer' })];
}
