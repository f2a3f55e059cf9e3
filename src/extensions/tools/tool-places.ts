import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../config/environment.ts';
import { HOW_TO_TRUST, isTrusted } from '../../config/trust.ts';
import type { ToolSettings } from './settings.ts';

type Host = Environment & { settings: ToolSettings };

/** The project's `name` and the user's, where they exist; the project's only if it is trusted as it is now. */
function usualPlaces(name: string, { places, catalog, reporter }: Host): string[] {
  const [project, home] = [join(places.project, name), join(places.home, name)];
  const isRefused = existsSync(project) && !isTrusted({ places, catalog });
  if (isRefused) reporter.notice(`Ignoring ${project}. ${HOW_TO_TRUST}`);
  return [...new Set(isRefused ? [home] : [project, home])].filter((path) => existsSync(path));
}

export const mcpFiles = (host: Host): string[] => [...host.settings.mcpConfig, ...usualPlaces('mcp.json', host)];

export const ownInstrumentFolders = (host: Host): string[] => [
  ...host.settings.instruments,
  ...usualPlaces('instruments', host),
];
