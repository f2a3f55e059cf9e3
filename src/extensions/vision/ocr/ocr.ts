import type { DrawnText, Ocr } from '../../../agent/drawn-text.ts';
import type { Redaction } from '../../../agent/redaction.ts';
import { errorText } from '../../../core/errors.ts';
import { bottomOf, intersection, overlap } from '../../../core/geometry.ts';
import { message } from '../../../core/message.ts';
import type { Reporter } from '../../../core/reporter.ts';
import { type Bounds, type Control, OCR_ROLE, type Screen } from '../../../core/screen.ts';
import { digest, sha256 } from '../../../util/digest.ts';
import type { Line, Lines } from './read-lines.ts';
import type { Recogniser } from './recogniser.ts';

interface OcrSetup {
  openRecogniser(): Promise<Recogniser>;
  nextId(): number;
  redaction: Redaction;
  reporter: Reporter;
}

/** The lines in the order in which a text that wraps is read: each is followed by those right under it. */
function inColumns(lines: Line[]): Line[] {
  const columns: Line[][] = [];
  const isOver = ({ bounds: upper }: Line, { bounds: lower }: Line) =>
    overlap(upper, lower).width > 0 && lower.y - bottomOf(upper) < 1.5 * Math.max(upper.height, lower.height);
  for (const line of lines) {
    const column = columns.find((above) => isOver(above.at(-1) as Line, line));
    if (column) column.push(line);
    else columns.push([line]);
  }
  return columns.flat();
}

/** The one among `controls` that is this text: at its place, or anywhere if the text is there just once. */
function sameAs(name: string, bounds: Bounds, controls: Control[], isAlone: boolean): Control | undefined {
  const named = controls.filter((control) => control.name === name);
  if (isAlone && named.length === 1) return named[0];
  return named.find((control) => control.bounds && intersection(control.bounds, bounds));
}

/** Lists the words of drawn screens as controls. Nothing is loaded until a screen shows something like a word. */
export class TesseractOcr implements Ocr {
  private readonly setup: OcrSetup;
  /** A failure is kept too, so that no look waits for the registry again. */
  private recogniser: Promise<Recogniser> | undefined;
  private last: { location: string; controls: Control[] } | undefined;
  /** A call's look, its check of the target and its picture mostly see the same pixels. */
  private latest: { key: string; lines: Lines } | undefined;

  constructor(setup: OcrSetup) {
    this.setup = setup;
  }

  async read(png: Uint8Array, screen: Screen, signal: AbortSignal): Promise<DrawnText> {
    const read = await this.linesIn(png, screen, signal);
    if (!read) return { controls: [], note: message('vision/no-ocr') };
    const masks = this.setup.redaction.masks?.(screen) ?? [];
    const hidden = this.hideSecrets(read.lines);
    const lines = read.lines
      .filter(({ sure, bounds }) => sure && masks.every((mask) => mask && !intersection(mask, bounds)))
      .map((line) => ({ ...line, text: hidden.get(line) ?? line.text }));
    const known = this.last?.location === screen.location ? this.last.controls : [];
    const ids = new Set(screen.nodes.map(({ id }) => id));
    const controls = lines.map(({ text: name, bounds, beside }, index): Control => {
      const isAlone = lines.filter(({ text }) => text === name).length === 1;
      const old = sameAs(name, bounds, known, isAlone)?.id;
      const id = old && !ids.has(old) ? old : this.setup.nextId();
      ids.add(id);
      return { id, role: OCR_ROLE, name, bounds, ...(beside && index > 0 && { join: 'cell' }) };
    });
    this.last = { location: screen.location, controls };
    const { partial } = read;
    return { controls, note: controls.length > 0 || partial ? message('vision/ocr', { partial }) : undefined };
  }

  async secretsIn(png: Uint8Array, screen: Screen): Promise<Bounds[]> {
    const { lines = [] } = (await this.linesIn(png, screen)) ?? {};
    return [...this.hideSecrets(lines).keys()].map(({ bounds }) => bounds);
  }

  private async linesIn(png: Uint8Array, screen: Screen, signal?: AbortSignal): Promise<Lines | undefined> {
    const key = sha256(png) + digest([screen.drawings, screen.nodes]);
    if (this.latest?.key === key) return this.latest.lines;
    const { readLines } = await import('./read-lines.ts');
    try {
      const lines = await readLines(png, screen, () => (this.recogniser ??= this.setup.openRecogniser()), signal);
      this.latest = { key, lines };
      return lines;
    } catch (error) {
      signal?.throwIfAborted();
      const reason = errorText(error).replace(/\.$/, '');
      this.setup.reporter.notice(`The words on drawn screens cannot be read (${reason}). --no-ocr stops trying.`);
      return undefined;
    }
  }

  /** The lines that show a secret, each with its text as it may be told. Unsure lines count, as a key is no word. */
  private hideSecrets(lines: Line[]): Map<Line, string> {
    const words = new Map(lines.map((line) => [line, line.text.split(' ').map((text) => ({ text, shown: text }))]));
    for (const order of [lines, inColumns(lines)]) {
      const running = order.flatMap((line) => words.get(line) ?? []);
      const placeholders = this.setup.redaction.findMisread(running.map(({ text }) => text));
      for (const [index, word] of running.entries()) word.shown = placeholders[index] ?? word.shown;
    }
    const hidden = new Map<Line, string>();
    for (const [line, own] of words) {
      const parts = own.filter(({ text, shown }, index) => shown === text || shown !== own[index - 1]?.shown);
      const text = this.setup.redaction.redact(parts.map(({ shown }) => shown).join(' '));
      if (text !== line.text) hidden.set(line, text);
    }
    return hidden;
  }
}
