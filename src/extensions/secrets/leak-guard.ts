import type { BoundCall } from '../../agent/bind-call.ts';
import { placeholderOf } from '../../agent/redaction.ts';
import { ActionError } from '../../core/errors.ts';
import { type Message, message } from '../../core/message.ts';
import type { Reporter } from '../../core/reporter.ts';
import { hasState, type Screen } from '../../core/screen.ts';
import type { ExtensionHost } from '../common/extension-host.ts';
import { bindingFlag, howToBind } from './check-place.ts';
import { nameOfPlace, placeOf } from './place.ts';
import { requestFinder, type WireRequest } from './request-finder.ts';
import { isBound, type Secret } from './secret.ts';
import type { SurfaceSecrets } from './surface-secrets.ts';
import { lastingValue } from './totp.ts';
import { rarityOf } from './value-finder.ts';

const COMMAND = '(control|ctrl|meta|cmd|command|controlormeta)\\+(\\w+\\+)*';
const COPY = new RegExp(`${COMMAND}((key)?[cx]|insert)\\b|shift\\+del|(\\b|_)(copy|cut)\\b`, 'i');
const PASTE = new RegExp(`${COMMAND}(key)?v\\b|shift\\+insert|(\\b|_)paste\\b`, 'i');

/** Keeps a secret's value from leaving its places, by a request or by the clipboard. */
export class LeakGuard {
  private readonly state: SurfaceSecrets;
  private readonly reporter: Reporter;
  private readonly watched = new Map<string, { secret: Secret; isIn: (request: WireRequest) => boolean }>();
  private filtering: Promise<unknown> | undefined;
  /** The secrets that may be on the clipboard. */
  private copied: Secret[] = [];

  constructor(state: SurfaceSecrets, reporter: Reporter) {
    this.state = state;
    this.reporter = reporter;
  }

  /** From now on, requests to other hosts are searched for this value. */
  async watch(secret: Secret, value: string, { operator }: ExtensionHost): Promise<void> {
    if (secret.anywhere) return;
    const key = `${secret.name} ${value}`;
    this.watched.set(key, { secret, isIn: this.watched.get(key)?.isIn ?? requestFinder(value) });
    this.filtering ??= operator.filterRequests((request) => this.filter(request));
    await this.filtering;
  }

  /**
   * A value is watched for once it may be in the browser's hands. Before that, a site that happens to use the same
   * text, such as the user's mail address, is left alone, and so is the speed of its pages.
   */
  async guard(
    { action, args, targets }: BoundCall,
    screen: Screen,
    known: Secret[],
    host: ExtensionHost,
  ): Promise<void> {
    const { state } = this;
    const keys = String(args.keys ?? '');
    const isPaste = PASTE.test(keys);
    const written = state.censor.redactor.redact(
      Object.values(args)
        .filter((one) => typeof one === 'string')
        .join('\n'),
    );
    const wasTyped = host.run?.past.some((event) => event.type === 'calling' && event.call.startsWith('type_secret('));
    for (const secret of known) {
      const isAtHome = isBound(secret) && state.seen && state.allows(secret, placeOf(state.seen));
      const mayMove = isAtHome || wasTyped || isPaste || action.does === 'drag';
      const value = lastingValue(secret);
      const isTelling = rarityOf(value) === 'distinctive';
      if ((mayMove && isTelling) || written.includes(placeholderOf(secret.name))) await this.watch(secret, value, host);
    }

    if (COPY.test(keys)) {
      const fields = screen.nodes.filter(({ editable }) => editable);
      this.copied = known.filter(({ name }) => fields.some(({ value }) => value?.includes(placeholderOf(name))));
    }
    if (!isPaste || !state.seen) return;
    const [field = screen.nodes.find((node) => hasState(node, 'focused'))] = targets.values();
    const place = placeOf(state.seen, field);
    const barred = this.copied.find((secret) => !state.allows(secret, place));
    if (barred)
      throw new ActionError(message('errors/secrets/paste-blocked', { name: barred.name, place: nameOfPlace(place) }));
  }

  private filter(request: WireRequest): Message | undefined {
    if (!/^https?:/.test(request.url)) return undefined;
    const place = { isPage: true, address: request.url };
    const { secret } =
      [...this.watched.values()].find((one) => !this.state.allows(one.secret, place) && one.isIn(request)) ?? {};
    if (!secret) return undefined;
    const { name } = secret;
    const host = nameOfPlace(place);
    const notice = `A request to ${host} held the secret ${name}, and was stopped. ${howToBind(secret, place)}`;
    // The value may be part of the host's own name.
    this.reporter.notice(this.state.censor.redactor.redact(notice));
    return message('errors/secrets/request-blocked', { name, host, flag: bindingFlag(secret, place) });
  }
}
