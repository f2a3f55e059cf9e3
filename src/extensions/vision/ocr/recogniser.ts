import type { Worker as Thread } from 'node:worker_threads';
import pLimit from 'p-limit';
import pTimeout from 'p-timeout';
import { createWorker, OEM, PSM, type Worker } from 'tesseract.js';
import { ErrandError } from '../../../core/errors.ts';
import type { Host } from '../../../models/host.ts';
import { sha256 } from '../../../util/digest.ts';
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
      // A fault in the data is told only to this handler.
      const errorHandler = () => reject(new ErrandError('setup', `the data in ${langPath} is damaged, so delete it`));
      const options = { langPath, gzip: false, cacheMethod: 'none', errorHandler };
      createWorker(languages, OEM.LSTM_ONLY, options).then(resolve, reject);
    });
    return new Recogniser(await pTimeout(starting, { milliseconds: DEADLINE_MS }));
  }

  /** Reads a picture of one line. */
  async read(picture: Buffer): Promise<Reading> {
    const key = sha256(picture);
    const reading = this.known.get(key) ?? (await this.inTurn(() => this.readAfresh(picture)));
    if (this.known.size >= MAX_REMEMBERED) this.known.clear();
    this.known.set(key, reading);
    return reading;
  }

  async close(): Promise<void> {
    await this.worker.terminate();
  }

  private async readAfresh(picture: Buffer): Promise<Reading> {
    const line = await this.readAs(PSM.SINGLE_LINE, picture);
    // Tesseract looks for a baseline first, and often finds none under a single character.
    if (line.text) return line;
    return this.readAs(PSM.RAW_LINE, picture);
  }

  private async readAs(mode: PSM, picture: Buffer): Promise<Reading> {
    const options = { tessedit_pageseg_mode: mode, tessedit_do_invert: '0' } as object;
    const { data } = await pTimeout(this.worker.recognize(picture, options), { milliseconds: DEADLINE_MS });
    const text = data.text.replace(/\s+/g, ' ').trim();
    return { text, sure: isSure(text, data.confidence), confidence: data.confidence } as Reading;
  }
}
