import type { Backend } from './backend.ts';
import type { DesktopSettings } from './settings.ts';

export const onWayland = (): boolean => process.env.XDG_SESSION_TYPE !== 'x11' && Boolean(process.env.WAYLAND_DISPLAY);

export const usesXa11y = ({ desktopBackend }: DesktopSettings): boolean =>
  desktopBackend === 'xa11y' || process.platform !== 'linux' || onWayland();

export async function openBackend(settings: DesktopSettings): Promise<Backend> {
  if (usesXa11y(settings)) return (await import('./xa11y/xa11y-backend.ts')).xa11yBackend();
  return (await import('./linux/linux-backend.ts')).linuxBackend();
}
