import type { Setup } from './resources.ts';

/** Reads the files that a run's settings name, so that a bad one is refused before a browser or a model is loaded. */
export async function checkFiles({ settings, customParts }: Setup): Promise<void> {
  for (const key of ['schema', 'rowSchema'] as const) {
    const file = customParts[key] ? undefined : settings[key];
    if (file) (await import('../extensions/data/load-schema.ts')).loadSchema(file, key);
  }
  for (const file of settings.mcpConfig) (await import('../extensions/tools/mcp/server-config.ts')).readServers(file);
}
