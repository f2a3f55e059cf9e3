import type { Extension } from '../agent/extension.ts';
import type { ExtensionDefinition, ExtensionHost } from '../extensions/extension-host.ts';
import { EXTENSIONS } from '../extensions/extensions.ts';

export async function makeExtensions(host: ExtensionHost, more: ExtensionDefinition[] = []): Promise<Extension[]> {
  const made = await Promise.all([...EXTENSIONS, ...more].map((extension) => extension.create(host)));
  return made.filter((extension) => extension !== undefined);
}
