import type { XmlElement } from '@rgrove/parse-xml';
import { below } from '../../../util/office/workbook.ts';
import { shorten } from '../../../util/text.ts';
import { linksOf, partReader, rootOf, textIn, within, xmlNames } from './office-parts.ts';
import { MAX_LABEL_CHARACTERS, type Passage, passagesOf, Unreadable } from './passage.ts';

const PRESENTATION = 'ppt/presentation.xml';

const placeholders = (slide: XmlElement | undefined, type: RegExp): XmlElement[] =>
  within(slide, 'sp').filter((shape) => type.test(within(shape, 'ph')[0]?.attributes.type ?? ''));

/** Its titles, and then each series as "name: category value, …". */
function chartText(chart: XmlElement | undefined): string {
  const valuesIn = (series: XmlElement, ...names: string[]) =>
    new Map(
      names
        .flatMap((name) => within(below(series, name)[0], 'pt'))
        .map((point) => [point.attributes.idx, point.text.trim()]),
    );
  const lines = within(chart, 'ser').map((series) => {
    const categories = valuesIn(series, 'cat', 'xVal');
    const points = [...valuesIn(series, 'val', 'yVal')].map(([at, value]) =>
      `${categories.get(at) ?? ''} ${value}`.trim(),
    );
    return `${within(below(series, 'tx')[0], 'v')[0]?.text ?? ''}: ${points.join(', ')}`;
  });
  return [...within(chart, 'title').map(textIn), ...lines].join('\n');
}

/** What is read of the files that a slide links to. */
const LINKED: Record<string, (root: XmlElement | undefined) => string> = {
  chart: chartText,
  diagramData: (root) => within(root, 'p').map(textIn).join(''),
  notesSlide: (root) =>
    placeholders(root, /^body$/)
      .map(textIn)
      .join(''),
};

/** A slide at a time, in the order shown, with its tables, charts, diagrams and speaker's notes. */
export function readSlides(bytes: Uint8Array, warn: (fault: string) => void): Passage[] {
  xmlNames(bytes);
  const read = partReader(bytes);
  const presentation = rootOf(read(PRESENTATION));
  if (!presentation) throw new Unreadable('it is a zip file, but no PowerPoint presentation');
  const links = linksOf(read, PRESENTATION);
  const blank: number[] = [];
  const passages = below(presentation, 'sldIdLst', 'sldId').flatMap(({ attributes }, index) => {
    const id = Object.entries(attributes).find(([name]) => name.endsWith(':id'))?.[1];
    const path = links.find((link) => link.id === id)?.path ?? '';
    const slide = rootOf(read(path));
    const linked = Object.entries(LINKED).flatMap(([type, textOf]) =>
      linksOf(read, path).flatMap((link) => (link.type === type ? textOf(rootOf(read(link.path))) : [])),
    );
    const text = [textIn(slide), ...linked]
      .join('\n')
      .replace(/\n{3,}/g, '\n\n')
      .trim();
    if (!text) blank.push(index + 1);
    const title = textIn(placeholders(slide, /title$/i)[0])
      .replace(/\s+/g, ' ')
      .trim();
    return passagesOf(text, { title: shorten(title, MAX_LABEL_CHARACTERS), place: `slide ${index + 1}` });
  });
  if (passages.length > 0 && blank.length > 0) warn(`no text on slide ${shorten(blank.join(', '), 100)}`);
  return passages;
}
