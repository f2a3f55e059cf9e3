import { ErrandError } from '../core/errors.ts';
import type { Errand } from '../errand.ts';
import type { ExtensionFactory } from '../extensions/common/extension-host.ts';
import { keepingSignIn } from '../extensions/sign-in/extension.ts';
import type { RunOptions } from '../runtime/options.ts';
import { parseScript } from '../scripts/script/script.ts';
import { hasSignIn, readSignIn, type SignIn, writeSignIn } from '../surfaces/browser/sign-in.ts';
import type { Work } from './work.ts';

const SIGNED_OUT: SignIn = { cookies: [], storage: {} };

/** An Errand, or what starts runs for one. */
export type RowStarter = Pick<Errand, 'start' | 'resume' | 'play'>;

export interface SignInSource {
  home: string;
  /** The name that `--as` gives. */
  as?: string | undefined;
  /** One that has come from another machine. It takes the place of the named one, and is kept only in memory. */
  sent?: SignIn | undefined;
}

/** The sign-in that all rows of a batch start from. A set-up script makes it anew, once for all that find it spent. */
export class SharedSignIn {
  readonly canRenew: boolean;
  /** Rows start signed in, so if one is signed out, all are. */
  readonly isInUse: boolean;
  private readonly errand: RowStarter;
  private readonly work: Work;
  private readonly source: SignInSource;
  private signIn: SignIn | undefined;
  private renewing: Promise<void> | undefined;

  constructor(errand: RowStarter, work: Work, source: SignInSource) {
    const { home, as, sent } = source;
    this.errand = errand;
    this.work = work;
    this.source = source;
    this.canRenew = work.signIn !== undefined;
    this.isInUse = this.canRenew || Boolean(as ?? sent);
    this.signIn = sent ?? (this.canRenew && as && hasSignIn(home, as) ? readSignIn(home, as) : undefined);
  }

  /** Undefined if the row's settings decide. Rejects if the set-up script fails. */
  async current(options: RunOptions): Promise<SignIn | undefined> {
    if (this.signIn || this.work.signIn === undefined) return this.signIn;
    this.renewing ??= this.renew(this.work.signIn, options).finally(() => {
      this.renewing = undefined;
    });
    await this.renewing;
    return this.signIn;
  }

  /** A row that started from `used` was signed out. Another row may have had it renewed since. */
  expire(used: SignIn | undefined): void {
    if (this.canRenew && used === this.signIn) this.signIn = undefined;
  }

  private async renew(source: string, options: RunOptions): Promise<void> {
    const { home, as, sent } = this.source;
    const script = parseScript(source);
    const keep = (signIn: SignIn) => {
      if (as && !sent) writeSignIn(home, as, signIn);
      this.signIn = signIn;
    };
    const keeping: ExtensionFactory = { create: (host) => keepingSignIn(host, keep) };
    const { status, answer } = await this.errand.play(script, {
      ...options,
      url: script.url ?? this.work.url,
      onEvent() {},
      hooks: { signIn: SIGNED_OUT, extensions: [keeping] },
    }).result;
    if (status !== 'done') throw new ErrandError('setup', `The script of --sign-in did not sign in. ${answer}`);
  }
}
