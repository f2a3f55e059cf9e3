import type { Worker as Thread } from 'node:worker_threads';
import pLimit from 'p-limit';
import pTimeout from 'p-timeout';
import { createWorker, OEM, PSM, type Word, type Worker } from 'tesseract.js';
import type { Host } from '../../../models/host.ts';
import { sha256 } from '../../../util/digest.ts';
import type { Grey } from './cut-line.ts';
import { joinWords } from './join-words.ts';
import { languageFolder } from './language-data.ts';

export interface Reading {
  text: string;
  /** Whether it is likelier to be text than an icon. */
  sure: boolean;
}

const DEADLINE_MS = 60_000;
const MAX_REMEMBERED = 5000;

/** Tesseract finds a letter or two in almost any icon, so short readings must be surer. */
function isSure(text: string, confidence: number): boolean {
  const letters = text.match(/[\p{L}\p{N}]/gu)?.length ?? 0;
  if (letters === 0) return /^[-+=×÷%?<>*#]$/.test(text) && confidence >= 85;
  return confidence >= (letters <= 2 ? 75 : letters <= 5 ? 55 : 30);
}

/** An icon at either end of a label is read as a short, unsure word that is taller than the others. */
function withoutIcons(words: Word[]): Word[] {
  const heightOf = ({ bbox }: Word) => bbox.y1 - bbox.y0;
  const isIcon = (word: Word) =>
    word.confidence < 75 &&
    word.text.length <= 3 &&
    words.every((other) => other === word || heightOf(word) > 1.2 * heightOf(other));
  return words.filter((word) => !(words.length > 1 && (word === words[0] || word === words.at(-1)) && isIcon(word)));
}

/** Tesseract, in a thread of its own. It reads no picture twice, so after a call only what changed costs time. */
export class Recogniser {
  private readonly worker: Worker;
  private readonly known = new Map<string, Reading>();
  private readonly inTurn = pLimit(1);

  private constructor(worker: Worker) {
    this.worker = worker;
    // While it works, the timer of the deadline keeps the process alive.
    (worker as Worker & { worker: Thread }).worker.unref();
  }

  static async open(languages: string[], host: Host): Promise<Recogniser> {
    const langPath = await languageFolder(languages, host);
    const starting = new Promise<Worker>((resolve, reject) => {
      // With no handler, a fault in the thread would end the process.
      const options = { langPath, cacheMethod: 'none', errorHandler: reject };
      createWorker(languages, OEM.LSTM_ONLY, options).then(resolve, reject);
    });
    return new Recogniser(await pTimeout(starting, { milliseconds: DEADLINE_MS }));
  }

  /** Reads a picture of one line. */
  async read(picture: Grey): Promise<Reading> {
    const key = sha256(picture.data);
    const reading = this.known.get(key) ?? (await this.inTurn(() => this.readAfresh(picture)));
    if (this.known.size >= MAX_REMEMBERED) this.known.clear();
    this.known.set(key, reading);
    return reading;
  }

  async close(): Promise<void> {
    await this.worker.terminate();
  }

  private async readAfresh(picture: Grey): Promise<Reading> {
    const line = await this.readAs(PSM.SINGLE_LINE, picture);
    // Tesseract looks for a baseline first, and often finds none under a single character.
    if (line.text) return line;
    return this.readAs(PSM.RAW_LINE, picture);
  }

  private async readAs(mode: PSM, picture: Grey): Promise<Reading> {
    const options = { tessedit_pageseg_mode: mode, tessedit_do_invert: '0' } as object;
    const pgm = Buffer.concat([Buffer.from(`P5\n${picture.width} ${picture.height}\n255\n`), picture.data]);
    const { data } = await pTimeout(this.worker.recognize(pgm, options, { blocks: true }), {
      milliseconds: DEADLINE_MS,
    });
    const lines = (data.blocks ?? []).flatMap(({ paragraphs }) => paragraphs).flatMap((paragraph) => paragraph.lines);
    const text = joinWords(withoutIcons(lines.flatMap(({ words }) => words)), picture).trim();
    return { text, sure: isSure(text, data.confidence) };
  }
}
