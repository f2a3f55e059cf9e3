import type { Extension } from '../../agent/extension.ts';
import { placeholderOf, type Redaction } from '../../agent/redaction.ts';
import type { Environment } from '../../config/environment.ts';
import { mapText } from '../../core/message.ts';
import type { Screen } from '../../core/screen.ts';
import type { CommonSettings, ExtensionHost } from '../common/extension-host.ts';
import { grantedHosts } from '../common/settings.ts';
import { listSecrets, openSecrets } from './find-secrets.ts';
import { LeakGuard } from './leak-guard.ts';
import type { Secret } from './secret.ts';
import { secretsHooks } from './secret-hooks.ts';
import type { SecretSettings } from './settings.ts';
import { SurfaceSecrets } from './surface-secrets.ts';
import { lastingValue } from './totp.ts';

type Settings = CommonSettings & SecretSettings & { url: string | undefined; allowApp: string[] };

/** The secrets of one workspace. They outlive a run, as what was typed is still on the surface for the next. */
export class Secrets implements Redaction {
  private known: Secret[] = [];
  private readonly state: SurfaceSecrets;
  private readonly leaks: LeakGuard;
  private readonly environment: Environment;

  /** `firstScreenIsStart`: the user has left the surface where the work begins, and so has named that place. */
  constructor(environment: Environment, firstScreenIsStart: boolean) {
    this.environment = environment;
    this.state = new SurfaceSecrets(firstScreenIsStart);
    this.leaks = new LeakGuard(this.state, environment.reporter);
  }

  /** Reads the secrets' values, and notes the places that the user has named in the settings and the task. */
  async load(settings: Settings, task: string): Promise<void> {
    const { places, env, reporter } = this.environment;
    const { named, censor } = this.state;
    this.known = await openSecrets(listSecrets(places.home, env, settings.bindSecret), reporter);
    for (const secret of this.known) censor.redactor.watch(secret.name, lastingValue(secret));
    if (settings.url) named.addStart({ isPage: true, address: settings.url });
    named.addHosts(grantedHosts(settings));
    named.addApps(settings.allowApp);
    named.addTask(task);
  }

  /** They are needed with no secrets too, since whatever goes into a password field becomes one. */
  hooks(host: ExtensionHost): Extension {
    this.state.invented.clear();
    return secretsHooks(host, this.state, this.leaks, this.known);
  }

  get names(): string[] {
    return this.known.map(({ name }) => name);
  }

  redact<Value>(value: Value): Value {
    return this.change(value, (text) => this.state.censor.redactor.redact(text));
  }

  scrub<Value>(value: Value): Value {
    return this.change(value, (text) => this.state.censor.redactor.redact(text, 'distinctive'));
  }

  /** The user gets an invented password in the answer, or it would be lost. */
  disclose<Value>(value: Value): Value {
    const reveal = (text: string, secret: Secret) => text.replaceAll(placeholderOf(secret.name), () => secret.value);
    return this.change(value, (text) => [...this.state.invented.keys()].reduce(reveal, text));
  }

  redactScreen(screen: Screen): Screen {
    this.state.see(screen);
    return this.isHiding ? this.state.censor.redact(screen) : screen;
  }

  findMisread(words: string[]): (string | undefined)[] {
    return this.state.censor.redactor.findMisread(words);
  }

  get masks(): Redaction['masks'] {
    return this.isHiding ? (screen) => this.state.censor.masks(screen) : undefined;
  }

  private get isHiding(): boolean {
    return !this.state.censor.redactor.isEmpty;
  }

  /** Until there is something to hide, nothing is copied. */
  private change<Value>(value: Value, change: (text: string) => string): Value {
    return this.isHiding ? mapText(value, change) : value;
  }
}
