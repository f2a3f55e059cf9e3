import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import type { Operator } from '../../agent/operator.ts';
import { ErrandError } from '../../core/errors.ts';
import { writeAtomically } from '../../util/files.ts';
import { redactBytes } from './redact-bytes.ts';

const MAX_FILES = 200;
const MAX_TOTAL_BYTES = 100 * 2 ** 20;
/** What could leave the folder, or means something else to Windows. */
const UNSAFE_PART = /^\.{0,2}$|[\\:*?"<>|\p{Cc}]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/iu;

/** Keeps one interpreter's working folder in step with the run's. Python itself never touches the disk. */
export class RunFiles {
  /** The version of each file that the interpreter has. */
  private readonly sent = new Map<string, string>();
  private readonly folder: string;
  private readonly operator: Operator;

  constructor(folder: string, operator: Operator) {
    this.folder = folder;
    this.operator = operator;
  }

  names(): string[] {
    return this.list().map(({ name }) => name);
  }

  unsent(): Map<string, Buffer> {
    const fresh = this.list().filter(({ name, version }) => this.sent.get(name) !== version);
    for (const { name, version } of fresh) this.sent.set(name, version);
    return new Map(fresh.map(({ name, path }) => [name, redactBytes(readFileSync(path), this.operator.redact)]));
  }

  /** The interpreter has been replaced by an empty one. */
  forget(): void {
    this.sent.clear();
  }

  save(files: Map<string, Buffer>): { saved: string[]; refused: string[] } {
    const sizes = new Map(this.list().map(({ name, size }) => [name, size]));
    const saved: string[] = [];
    const refused: string[] = [];
    for (const [name, content] of files) {
      const wanted = new Map(sizes).set(name, content.length);
      const fits = wanted.size <= MAX_FILES && [...wanted.values()].reduce((a, b) => a + b) <= MAX_TOTAL_BYTES;
      const written = fits && !name.split('/').some((part) => UNSAFE_PART.test(part)) && this.write(name, content);
      if (written) sizes.set(name, content.length);
      (written ? saved : refused).push(name);
    }
    return { saved, refused };
  }

  private write(name: string, content: Buffer): boolean {
    try {
      writeAtomically(join(this.folder, name), redactBytes(content, this.operator.redact), 0o600);
      return true;
    } catch (error) {
      if (error instanceof ErrandError || (error instanceof Error && 'syscall' in error)) return false;
      throw error;
    }
  }

  /** The folder's files, and the surface's downloads under `downloads/`, as far as the limits go. */
  private list() {
    const own = existsSync(this.folder) ? (readdirSync(this.folder, { recursive: true }) as string[]) : [];
    const paths = new Map([
      ...this.operator.downloads().map((path) => [`downloads/${basename(path)}`, path] as const),
      ...own.map((name) => [name.split(sep).join('/'), join(this.folder, name)] as const),
    ]);
    let room = MAX_TOTAL_BYTES;
    return [...paths].flatMap(([name, path]) => {
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (!stats?.isFile() || stats.size > room) return [];
      room -= stats.size;
      return [{ name, path, size: stats.size, version: `${stats.mtimeMs} ${stats.size}` }];
    });
  }
}
