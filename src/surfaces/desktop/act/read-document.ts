import type { Effect } from '../../../core/action.ts';
import { escapeRegExp, shorten } from '../../../util/text.ts';
import { MATCH_CONTEXT, MATCHES_SHOWN } from '../../common/text.ts';
import { type Flow, type Passage, READING_MS } from '../backend.ts';
import type { Desktop } from '../desktop.ts';
import { effect, fault } from '../faults.ts';

export const patternOf = (text: string): string => escapeRegExp(text).replace(/\s+/g, '\\s+');

/** The body of the word processor's document that is on the screen, if there is one. */
export async function readDocument({ snapshot }: Desktop): Promise<Flow | undefined> {
  return snapshot.listed.find(({ widget }) => widget.flow)?.widget.flow?.(READING_MS);
}

/** A line for each paragraph, and for each row of a table. */
export const printPassages = (passages: Passage[]): string =>
  passages
    .map(({ text, row, column }, at) => {
      const before = passages[at - 1];
      if (!before) return text;
      return (row === undefined || row !== before.row ? '\n' : column === before.column ? ' ' : ' | ') + text;
    })
    .join('');

/** Puts the caret before the first match. Undefined if the text is certainly not in the document's body. */
export async function findInDocument(desktop: Desktop, flow: Flow, text: string): Promise<Effect | undefined> {
  const { passages, isWhole } = flow;
  const pattern = new RegExp(patternOf(text), 'gi');
  const matches = passages.flatMap((passage, at) => {
    // A paragraph that runs over the end of a page comes as two.
    const joined = `${passage.text} ${passages[at + 1]?.text ?? ''}`;
    const own = [...joined.matchAll(pattern)].filter(({ index }) => index < passage.text.length);
    return own.map(({ index, 0: words }) => ({
      passage,
      index,
      around: index + words.length > passage.text.length ? joined : passage.text,
    }));
  });
  const best = matches.find(({ passage }) => passage.text.toLowerCase() === text.toLowerCase()) ?? matches[0];
  if (!best && !isWhole) throw fault('not-found-in-part', { text, paragraphs: passages.length });
  if (!best) return undefined;

  const { handle } = best.passage;
  await desktop.front();
  await desktop.backend.access.showText(handle, best.passage.text.slice(0, best.index));
  await desktop.settle();
  const quoted = [best, ...matches.filter((match) => match !== best)]
    .slice(0, MATCHES_SHOWN)
    .map(({ around, index }) =>
      shorten(around.slice(Math.max(0, index - MATCH_CONTEXT)), 2 * MATCH_CONTEXT + text.length),
    );
  const inView = desktop.snapshot.listed.some(({ widget }) => widget.handle === handle);
  return { says: [effect('found', { matches: quoted, count: matches.length, partial: !isWhole, inView })] };
}
