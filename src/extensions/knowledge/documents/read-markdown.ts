import { shorten } from '../../../util/text.ts';
import { MAX_LABEL_CHARACTERS, type Passage, passagesOf } from './passage.ts';

const FRONT_MATTER = /^\s*---[ \t]*\n(\w[\w-]*:.*?)\n---[ \t]*(?:\n|$)/s;

interface Section {
  /** From the outermost to its own. */
  headings: string[];
  lines: string[];
}

function sectionsOf(text: string): Section[] {
  const sections: Section[] = [];
  let section: Section = { headings: [], lines: [] };
  let isBare = true;
  let fence: string | undefined;
  for (const line of text.split('\n')) {
    const marks = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
    if (marks && (!fence || marks.startsWith(fence))) fence = fence ? undefined : marks;
    const [, hashes, heading = ''] = (!fence && /^ {0,3}(#{1,6})\s+(\S.*)/.exec(line)) || [];
    if (hashes) {
      const headings = section.headings.slice(0, hashes.length - 1);
      headings[hashes.length - 1] = heading.trim();
      // A heading with nothing under it stays with what follows.
      if (!isBare) sections.push(section);
      section = { headings, lines: isBare ? section.lines : [] };
    }
    isBare = Boolean(hashes) || (isBare && !line.trim());
    section.lines.push(line);
  }
  return [...sections, section];
}

/** A section at a time, each under the document's title and its headings. */
export function readMarkdown(text: string, knownTitle?: string): Passage[] {
  const [matter = '', fields = ''] = FRONT_MATTER.exec(text) ?? [];
  const [titleLine = '', title = knownTitle] = /^(?:title|name):[ \t]*["']?(.+?)["']?$/m.exec(fields) ?? [];
  const body = `${fields.replace(titleLine, '').trim()}\n\n${text.slice(matter.length)}`;
  return sectionsOf(body).flatMap(({ headings, lines }) => {
    const path = [...new Set([title, ...headings].filter(Boolean))].join(' > ');
    return passagesOf(lines.join('\n').trim(), { title: shorten(path, MAX_LABEL_CHARACTERS) });
  });
}
