import { ActionError, ErrandError } from '../../../core/errors.ts';
import { type Backend, NotResponding } from '../backend.ts';
import { Xa11yProcess } from './xa11y-process.ts';

const LIST_RETRY_MS = 120_000;
const MAX_SLOW_LISTS = 4;

const WAYS_OUT: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Give your terminal Accessibility and Screen Recording in System Settings > Privacy & Security.',
  win32: 'Run Errand in a signed-in, unlocked session.',
  linux: 'Run Errand inside a desktop session, with at-spi2-core and libxkbcommon installed.',
};

async function check(xa11y: Xa11yProcess): Promise<void> {
  try {
    await xa11y.call('check');
  } catch (error) {
    // Some program is frozen, which the first look will say.
    if (error instanceof NotResponding) return;
    xa11y.stop();
    if (!(error instanceof ActionError)) throw error;
    const wayOut = WAYS_OUT[process.platform] ?? 'It runs on Linux, macOS and Windows.';
    throw new ErrandError('setup', `xa11y cannot reach the desktop (${error.advice.vars.fault}). ${wayOut}`);
  }
}

/** A list that takes too long is left out for a while. */
function treeReader(xa11y: Xa11yProcess): Backend['read'] {
  const retryAt = new Map<string, number>();
  return async ({ key }, scope) => {
    for (let slow = 0; slow <= MAX_SLOW_LISTS; slow++) {
      const skipped = [...retryAt].flatMap(([list, time]) => (performance.now() < time ? [list] : []));
      const { tooSlow, ...tree } = await xa11y.call('read', key, scope, skipped);
      if (!tooSlow) return tree;
      retryAt.set(tooSlow, performance.now() + LIST_RETRY_MS);
      // A query cannot be called off, and would keep the program too busy to answer any other.
      xa11y.stop();
    }
    throw new NotResponding();
  };
}

/** The system's accessibility layer through xa11y, which knows nothing of how windows cover each other. */
export async function xa11yBackend(): Promise<Backend> {
  const xa11y = new Xa11yProcess();
  await check(xa11y);
  return {
    input: {
      move: (...args) => xa11y.call('move', ...args),
      click: (...args) => xa11y.call('click', ...args),
      drag: (...args) => xa11y.call('drag', ...args),
      wheel: (...args) => xa11y.call('wheel', ...args),
      press: (chord) => xa11y.call('press', chord),
      type: (text) => xa11y.call('type', text),
    },
    access: {
      invoke: (handle) => xa11y.call('invoke', handle),
      focus: (handle) => xa11y.call('focus', handle),
      text: (handle) => xa11y.call('text', handle),
      setText: (...args) => xa11y.call('setText', ...args),
      setNumber: (...args) => xa11y.call('setNumber', ...args),
      showText: (handle, before) => xa11y.call('showText', handle, before.length),
      select: (handle, _, start, end) => xa11y.call('select', handle, start, end),
    },
    listsFrozen: false,
    windows: () => xa11y.call('windows'),
    read: treeReader(xa11y),
    raise: ({ key }) => xa11y.call('raise', key),
    covers: async () => [],
    reaches: async () => true,
    onScreen: async (box) => box,
    capture: (box) => xa11y.call('capture', box),
    close: async () => xa11y.stop(),
  };
}
