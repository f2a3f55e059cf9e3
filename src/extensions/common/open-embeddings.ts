import type { Environment } from '../../config/environment.ts';
import { ErrandError } from '../../core/errors.ts';
import { Embeddings } from '../../retrieval/embeddings.ts';
import type { CommonSettings } from './extension-host.ts';

/** Neither a run nor a search of documents stops to index a large store. */
export const MOST_TO_CATCH_UP = 500;

/** Whose stores are meant. */
export interface Owner<Own = unknown> {
  settings: CommonSettings & Own;
  environment: Environment;
  /** Gives the way to take secrets out of a text before it is stored. */
  openRedactor(): Promise<(text: string) => string>;
}

interface Use {
  /** Whether the embedding model may be fetched. */
  download?: boolean;
  mostToEmbed?: number;
  signal?: AbortSignal | undefined;
}

/** Nothing is loaded until a text is embedded. */
export function openEmbeddings(
  settings: CommonSettings,
  { places, reporter, env }: Environment,
  use: Use = {},
): Embeddings {
  const { download = false, mostToEmbed, signal } = use;
  const embedder = async () => {
    if (settings.embeddings === 'none') return undefined;
    const { openEmbedder } = await import('../../models/embeddings/open-embedder.ts');
    const opened = await openEmbedder(settings, { cache: places.cache, env, reporter, signal }, download);
    if (opened) return opened;
    throw new ErrandError(
      'setup',
      'The embedding model is not here yet: "errand knowledge add" or --learn fetches it.',
    );
  };
  return new Embeddings({ embedder, reporter, mostToEmbed });
}
