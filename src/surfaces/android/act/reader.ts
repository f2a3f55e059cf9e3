import type { Effect } from '../../../core/action.ts';
import { printLine } from '../../../core/print-screen.ts';
import { screenLines } from '../../../core/screen.ts';
import { effect, fault } from '../faults.ts';
import type { Phone } from '../phone.ts';
import { ancestors } from '../see/parse-dump.ts';
import type { Snapshot } from '../see/snapshot.ts';
import { hasMoved, MAX_FLINGS, mainScroller, scrollThrough } from './scrolling.ts';

const SWIPES_PER_PART = 6;

/** The screen's text without ids, split around the part that scrolls. */
function linesOf(snapshot: Snapshot): { head: string[]; body: string[]; foot: string[] } {
  const scroller = mainScroller(snapshot, 'down')?.view;
  const lines = { head: [] as string[], body: [] as string[], foot: [] as string[] };
  const views = new Map(snapshot.entries.map(({ node, view }) => [node, view]));
  for (const line of screenLines(snapshot.screen.nodes)) {
    const view = line[0] && views.get(line[0]);
    if (!view || view === scroller) continue;
    const texts = line.map(({ name, value, states, join }) => {
      const parts = [name, value && `= ${value}`, states?.includes('checked') && '(checked)'];
      return { role: 'text', name: parts.filter(Boolean).join(' '), join };
    });
    const scrolls = scroller !== undefined && [...ancestors(view)].includes(scroller);
    const printed = printLine(texts.filter(({ name }) => name));
    if (printed) lines[scrolls ? 'body' : lines.body.length ? 'foot' : 'head'].push(printed);
  }
  return lines;
}

/** The lines of `next` after those it shares with the end of `last`. A row at either edge may be cut short. */
function newLines(last: string[], next: string[]): string[] {
  for (let shared = Math.min(last.length, next.length); shared > 0; shared--) {
    const tail = last.slice(-shared);
    const agree = tail.every((line, index) => {
      const other = next[index] ?? '';
      return line === other || (index === 0 && line.includes(other)) || (index === shared - 1 && other.includes(line));
    });
    if (agree) return next.slice(tail.at(-1)?.includes(next[shared - 1] ?? '') ? shared : shared - 1);
  }
  return next;
}

/** Reads a scrolling screen from its top, a few swipes to a part. */
export class Reader {
  #parts: string[] = [];
  #fromTop = true;
  /** Where the last part ended, if more follows. */
  #bookmark: Snapshot | undefined;

  async read(phone: Phone, part: number): Promise<Effect> {
    if (part === 1) await this.#begin(phone);
    else if (part === this.#parts.length + 1 && this.#bookmark) {
      const now = await phone.current();
      if (!hasMoved(this.#bookmark, now)) await this.#readOn(phone, now, []);
    }
    const text = this.#parts[part - 1];
    if (text === undefined) throw fault('no-such-part', { part });
    const more = part < this.#parts.length || this.#bookmark !== undefined;
    return { says: [effect('read', { text, part, more, fromTop: part > 1 || this.#fromTop })] };
  }

  async #begin(phone: Phone): Promise<void> {
    [this.#parts, this.#bookmark] = [[], undefined];
    let top = await phone.current();
    let flings = 0;
    for await (top of scrollThrough(phone, top, 'up', { limit: MAX_FLINGS, fling: true })) flings++;
    this.#fromTop = flings < MAX_FLINGS;
    const { head, body } = linesOf(top);
    await this.#readOn(phone, top, [...head, ...body]);
  }

  async #readOn(phone: Phone, start: Snapshot, lines: string[]): Promise<void> {
    let [last, swipes] = [start, 0];
    for await (const next of scrollThrough(phone, start, 'down', { limit: SWIPES_PER_PART })) {
      lines.push(...newLines(linesOf(last).body, linesOf(next).body));
      [last, swipes] = [next, swipes + 1];
    }
    this.#bookmark = swipes === SWIPES_PER_PART ? last : undefined;
    this.#parts.push([...lines, ...(this.#bookmark ? [] : linesOf(last).foot)].join('\n'));
  }
}
