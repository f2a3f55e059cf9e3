import pLimit from 'p-limit';
import type { Extension } from '../../agent/extension.ts';
import { ErrandError, errorText } from '../../core/errors.ts';
import { setting } from '../../core/setting.ts';
import { browserSettings } from '../../surfaces/browser/settings.ts';
import type { SignIn } from '../../surfaces/browser/sign-in.ts';
import type { ExtensionDefinition, ExtensionHost } from '../common/extension-host.ts';

const ownSettings = {
  saveAs: setting(browserSettings.as, {
    help: 'if the run ends done, save its sign-in under this name, for --as',
    can: 'use keys',
    value: 'NAME',
  }),
};

/** Only a browser context of Errand's own has a sign-in that can be copied. */
export function checkHasSignIn({ cdp, surface }: { cdp?: string | undefined; surface?: string }, flag: string): void {
  if (!cdp && (surface ?? 'browser').split(',').includes('browser')) return;
  throw new ErrandError('input', `${flag} cannot be used with ${cdp ? '--cdp' : `--surface ${surface}`}.`);
}

/** Gives `keep` the sign-in of a run that ends done. A run whose sign-in cannot be kept has failed. */
export function keepingSignIn({ operator, reporter }: ExtensionHost, keep: (signIn: SignIn) => void): Extension {
  const inTurn = pLimit(1);
  const read = () => inTurn(() => operator.saveState(true) as Promise<SignIn | undefined>);
  // A site's storage can be read only while it is in front, and a sign-in may pass through several.
  const note = () =>
    read().then(
      () => {},
      () => {},
    );
  return {
    guard: note,
    async finish(result) {
      if (result.status !== 'done') return;
      try {
        const signIn = await read();
        if (!signIn) throw new Error('The site stored no cookie and nothing else.');
        (await import('../../surfaces/browser/sign-in.ts')).tellLeftOut(signIn, reporter);
        keep(signIn);
      } catch (error) {
        const answer = `No sign-in was saved. ${errorText(error)}`;
        Object.assign(result, { status: 'failed', cause: 'error', error: 'setup', answer });
      }
    },
  };
}

/** Saves a run's sign-in, so that no window is needed to make one. */
export const signInSaving: ExtensionDefinition<typeof ownSettings> = {
  group: 'Run',
  settings: ownSettings,
  async check(settings) {
    if (settings.saveAs) checkHasSignIn(settings, '--save-as');
  },
  async create(host) {
    const { settings, places, reporter, run } = host;
    const name = settings.saveAs;
    if (!run || !name) return undefined;
    const { writeSignIn } = await import('../../surfaces/browser/sign-in.ts');
    return keepingSignIn(host, (signIn) =>
      reporter.notice(`Saved in ${writeSignIn(places.home, name, signIn)}. Use it with --as ${name}.`),
    );
  },
};
