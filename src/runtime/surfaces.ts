import type { Action } from '../core/action.ts';
import type { Reporter } from '../core/reporter.ts';
import type { SettingGroup } from '../core/setting.ts';
import type { SurfaceProvider } from '../core/surface.ts';
import type { Settings } from './settings.ts';

interface SurfaceKind {
  /** The settings that tell one provider from another. */
  group: SettingGroup;
  /** A setting of another group that does so too. */
  borrows?: keyof Settings;
  provider(
    settings: Settings,
    host: { home: string; cache: string; reporter: Reporter; env: NodeJS.ProcessEnv },
  ): Promise<SurfaceProvider>;
  /** For their names and arguments only. */
  actions(): Promise<Action[]>;
}

function noDriver(): never {
  throw new Error('These actions were listed, not opened.');
}

export const surfaceNames = ({ surface }: Settings): string[] => [...new Set(surface.split(','))];

export const SURFACES: Record<string, SurfaceKind> = {
  browser: {
    group: 'Browser',
    provider: async (...args) => (await import('../surfaces/browser/browser-provider.ts')).browserProvider(...args),
    actions: async () => (await import('../surfaces/browser/browser-actions.ts')).browserActions(noDriver),
  },
  android: {
    group: 'Android',
    provider: async (...args) => (await import('../surfaces/android/android-provider.ts')).androidProvider(...args),
    actions: async () => (await import('../surfaces/android/android-actions.ts')).androidActions(noDriver),
  },
  desktop: {
    group: 'Desktop',
    borrows: 'allowPath',
    provider: async (...args) => (await import('../surfaces/desktop/desktop-provider.ts')).desktopProvider(...args),
    actions: async () => (await import('../surfaces/desktop/desktop-actions.ts')).desktopActions(noDriver),
  },
};
