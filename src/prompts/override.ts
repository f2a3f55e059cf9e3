import { existsSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digest } from '../util/digest.ts';
import { readText, writeAtomically } from '../util/files.ts';
import { isInside, isThere } from '../util/paths.ts';
import { isShipped } from './catalogue.ts';
import type { Layer } from './prompt-file.ts';
import type { Prompts } from './prompts.ts';
import { refuse } from './template/fault.ts';
import { MAX_TEMPLATE_BYTES } from './template/limits.ts';

/** Folders and a file's name: none hidden, none that climbs, and nothing that a file system would refuse. */
const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.@ +-]{0,99}(\/[\p{L}\p{N}_][\p{L}\p{N}_.@ +-]{0,99}){0,9}$/u;

const nearestExisting = (path: string): string => (existsSync(path) ? path : nearestExisting(dirname(path)));

/** The user's own file for a prompt: the one that wins now, or else a new one in the top layer. `within` narrows the layers. */
export class Override {
  readonly name: string;
  readonly layer: Layer;
  readonly path: string;

  constructor({ catalogue, layers }: Prompts, written: string, within?: readonly Layer[]) {
    const [winner] = catalogue.lookUp(written);
    if (!winner && !NAME.test(written)) {
      refuse(`"${written}" is outside the prompt layers. Give a name such as "system" or "cards/shop".`);
    }
    const winning = winner && !isShipped(winner) ? winner : undefined;
    const own = within
      ? catalogue.ownIn(
          written,
          within.map(({ folder }) => folder),
        )
      : winning;
    this.name = winner?.name ?? written.replace(/\.md$/i, '');
    this.layer = own?.layer ?? (within ?? layers)[0] ?? refuse('There is no prompt layer.');
    this.path = own?.path ?? join(this.layer.folder, `${this.name}.md`);
    const real = (path: string) => realpathSync.native(nearestExisting(path));
    if (!isInside(real(this.layer.folder), real(this.path))) {
      refuse(`${this.path} leads through a link to outside the prompt layers.`);
    }
  }

  /** Undefined while there is no such file. */
  text(): string | undefined {
    return existsSync(this.path) ? readText(this.path, MAX_TEMPLATE_BYTES) : undefined;
  }

  /** Changes whenever the file does, or another takes its place. */
  revision(): string {
    return digest([this.path, this.text() ?? null]).slice(0, 16);
  }

  save(text: string): void {
    if (Buffer.byteLength(text) > MAX_TEMPLATE_BYTES) refuse('The text is over the limit of 1 MiB for a template.');
    if (isThere(this.path) && !existsSync(this.path)) refuse(`${this.path} is a link that leads nowhere. Remove it.`);
    writeAtomically(this.path, text);
  }

  remove(): void {
    rmSync(this.path, { force: true });
  }
}
