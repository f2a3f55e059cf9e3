import { randomBytes } from 'node:crypto';
import { createReadStream, mkdirSync, readdirSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import type { LlamaContextSequence, Token } from 'node-llama-cpp';
import { sha256 } from '../../util/digest.ts';

const VERSION = 1;
const MAX_BYTES = 2 ** 30;

async function checksum(path: string): Promise<string> {
  let sum = 0;
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 22 })) sum = crc32(chunk, sum);
  return sum.toString(16);
}

/** Keeps the evaluated state of prompts' fixed starts between runs. It only saves time, so its faults are ignored. */
export class PrefixStore {
  readonly #folder: string;
  readonly #identity: string;

  /** `identity` must differ wherever a state would not fit: llama.cpp may crash on another model's. */
  constructor(folder: string, identity: string) {
    this.#folder = folder;
    this.#identity = identity;
  }

  async load(sequence: LlamaContextSequence, tokens: Token[]): Promise<boolean> {
    const key = this.#key(tokens);
    try {
      for (const name of readdirSync(this.#folder).filter((name) => name.startsWith(key))) {
        const path = join(this.#folder, name);
        if (name === `${key}-${await checksum(path)}.kv`) {
          utimesSync(path, new Date(), new Date());
          await sequence.clearHistory();
          await sequence.loadStateFromFile(path, { acceptRisk: true });
          return true;
        }
        rmSync(path, { force: true });
      }
    } catch {
      // The caller evaluates the tokens instead.
    }
    return false;
  }

  async save(sequence: LlamaContextSequence): Promise<void> {
    const draft = join(this.#folder, `${randomBytes(6).toString('hex')}.tmp`);
    try {
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      try {
        const { fileSize } = await sequence.saveStateToFile(draft);
        if (fileSize > MAX_BYTES || statSync(draft).size !== fileSize) return;
        renameSync(draft, join(this.#folder, `${this.#key(sequence.contextTokens)}-${await checksum(draft)}.kv`));
      } finally {
        rmSync(draft, { force: true });
      }
      this.#dropLeastRecentlyUsed();
    } catch {
      // The next run evaluates the tokens again.
    }
  }

  #key(tokens: Token[]): string {
    return `v${VERSION}-${sha256(`${this.#identity} ${tokens}`).slice(0, 32)}`;
  }

  #dropLeastRecentlyUsed(): void {
    const paths = readdirSync(this.#folder).map((name) => join(this.#folder, name));
    const files = paths.map((path) => ({ path, stats: statSync(path) }));
    let total = 0;
    for (const { path, stats } of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
      total += stats.size;
      if (total > MAX_BYTES) rmSync(path, { force: true });
    }
  }
}
