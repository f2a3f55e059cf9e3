import { errorText } from '../../core/errors.ts';
import { plural } from '../../util/text.ts';
import { type Backend, type DesktopWindow, NotResponding } from './backend.ts';
import { onWayland, openBackend, usesXa11y } from './open-backend.ts';
import { Programs } from './programs/programs.ts';
import type { DesktopSettings } from './settings.ts';

interface Finding {
  ok: boolean;
  text: string;
}

const TREE_ADVICE =
  'Restart it with QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1 (Qt), --force-renderer-accessibility (Chromium, Electron) ' +
  'or GTK_MODULES=gail:atk-bridge (GTK 2).';
const FROZEN_ADVICE = 'does not respond. Wait for it, or close it.';

async function faultsOf(backend: Backend, window: DesktopWindow): Promise<Finding[]> {
  try {
    if ((await backend.read(window, 'view')).root) return [];
    return [
      {
        ok: true,
        text: `${window.program} has no accessibility tree, so only its picture can be seen. ${TREE_ADVICE}`,
      },
    ];
  } catch (error) {
    if (error instanceof NotResponding) return [{ ok: false, text: `${window.program} ${FROZEN_ADVICE}` }];
    throw error;
  }
}

/** What the desktop surface has and lacks on this machine. It touches nothing. */
export async function diagnoseDesktop(settings: DesktopSettings): Promise<Finding[]> {
  let backend: Backend | undefined;
  try {
    backend = await openBackend(settings);
    const programs = new Programs(settings.allowApp);
    const windows = (await backend.windows()).filter((window) => programs.maySee(window));
    const route = usesXa11y(settings) ? 'xa11y' : `display ${process.env.DISPLAY} and the accessibility bus`;
    const untried = process.platform !== 'linux' || onWayland() ? ' Errand has not been tried on this system.' : '';
    const findings = [
      { ok: true, text: `Reached through ${route}, with ${plural(windows.length, 'window')} open.${untried}` },
      ...programs.warnings.map((text) => ({ ok: false, text })),
    ];
    for (const window of new Map(windows.map((each) => [each.program, each])).values()) {
      findings.push(...(await faultsOf(backend, window)));
    }
    return findings;
  } catch (error) {
    return [{ ok: false, text: error instanceof NotResponding ? `Some program ${FROZEN_ADVICE}` : errorText(error) }];
  } finally {
    await backend?.close();
  }
}
