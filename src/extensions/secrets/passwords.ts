import type { BoundCall } from '../../agent/bind-call.ts';
import type { CallResult } from '../../agent/call-result.ts';
import { placeholderOf } from '../../agent/redaction.ts';
import { ActionError, errorText } from '../../core/errors.ts';
import type { RunResult } from '../../core/events.ts';
import { controlById } from '../../core/find-control.ts';
import { type Message, message } from '../../core/message.ts';
import { printScreen } from '../../core/print-screen.ts';
import { hasState, type Screen, type ScreenNode } from '../../core/screen.ts';
import type { ExtensionHost } from '../common/extension-host.ts';
import { nameOfPlace, placeOf } from './place.ts';
import { Redactor } from './redactor.ts';
import type { Secret } from './secret.ts';
import type { SurfaceSecrets } from './surface-secrets.ts';
import { hidePassword } from './typed-password.ts';

const isPassword = (node: ScreenNode | undefined): node is ScreenNode =>
  node !== undefined && hasState(node, 'password');

/** The field that a call's text goes to: the one that it names, or else whichever has the focus. */
const fieldOf = ({ args }: BoundCall, screen: Screen): ScreenNode | undefined =>
  typeof args.id === 'number' ? controlById(screen, args.id) : screen.nodes.find((node) => hasState(node, 'focused'));

/** A final line break presses Enter, and is no part of the value. */
const textOf = ({ args }: BoundCall): string => String(args.text).replace(/[\r\n]+$/, '');

const CHARACTER_KEY = /^(shift\+)?(\S|key[a-z]|(digit|numpad)\d|keycode_\w)$/iu;

/** Whether keys that print a character would reach a password field, at once or after a Tab. */
function spellsPassword(call: BoundCall, screen: Screen): boolean {
  const keys = call.action.does === 'send-keys' ? String(call.args.keys).split(/\s+/) : [];
  const last = keys.findLastIndex((key) => CHARACTER_KEY.test(key));
  if (last < 0) return false;
  const hasMoved = keys.slice(0, last).some((key) => /tab$/i.test(key));
  return isPassword(fieldOf(call, screen)) || (hasMoved && screen.nodes.some(isPassword));
}

/** Makes a secret of whatever goes into a password field. */
export class Passwords {
  private readonly host: ExtensionHost;
  private readonly state: SurfaceSecrets;
  private readonly known: Secret[];
  /** Hides only these passwords, in what was written before they were known. */
  private readonly late = new Redactor();
  private hasAsked = false;
  private hidden: string | undefined;

  constructor(host: ExtensionHost, state: SurfaceSecrets, known: Secret[]) {
    this.host = host;
    this.state = state;
    this.known = known;
  }

  guard(call: BoundCall): void {
    const { seen } = this.state;
    this.state.onNextScreen = this.hidden = undefined;
    if (seen && spellsPassword(call, seen)) throw new ActionError(message('errors/secrets/spelled'));
    const { does, effect } = call.action;
    if (!seen || !does || effect !== 'change' || typeof call.args.text !== 'string') return;
    const field = 'id' in call.args ? call.targets.get('id') : fieldOf(call, seen);
    if (isPassword(field)) this.adopt(call, field, seen);
    if (field) return;
    // A field that is out of view or at a point is known only afterwards.
    this.state.onNextScreen = (screen) => {
      const found = fieldOf(call, screen);
      if (isPassword(found)) this.adopt(call, found, screen);
    };
  }

  called({ bound, says }: CallResult): void {
    this.hasAsked ||= says[0]?.prompt === 'effects/user-answered';
    if (!this.hidden || !bound) return;
    bound.args.text = String(bound.args.text).replace(/^[^\r\n]+/, placeholderOf(this.hidden));
  }

  /** How to enter one again, while a field waits for it. */
  context({ nodes }: Screen): Message[] {
    const { passwords, seen } = this.state;
    const waiting = nodes.find((node) => isPassword(node) && !hasState(node, 'filled'));
    const usable =
      seen && waiting ? [...passwords.values()].filter((one) => this.state.allows(one, placeOf(seen, waiting))) : [];
    return usable.length > 0 ? [message('typed-passwords', { names: usable.map(({ name }) => name) })] : [];
  }

  finish({ answer, data }: RunResult): void {
    if (this.late.isEmpty) return;
    this.rewrite();
    const told = JSON.stringify([answer, data]);
    for (const [{ name, value }, { place, fields }] of this.state.invented) {
      // One that was confirmed in a second field is a new one, rather than a guess.
      if (fields.size < 2 || told.includes(placeholderOf(name))) continue;
      this.host.reporter.notice(`The agent chose the password ${value} at ${place}. Note it: Errand does not keep it.`);
    }
  }

  private adopt(call: BoundCall, field: ScreenNode, screen: Screen): void {
    const { state, host } = this;
    const value = textOf(call);
    if (value.trim() === '' || this.known.some((secret) => secret.value === value)) return;
    const { run } = host;
    const task = run?.task ?? '';
    const earlier = [...state.passwords.values()].find((secret) => secret.value === value);
    const secret = earlier ?? { name: this.freeName(task), value, hosts: [], apps: [] };
    const place = placeOf(screen, field);
    state.passwords.set(secret.name, secret);
    state.agree(secret, place);
    this.hidden = secret.name;
    const isUsers = !run || run.scripted || this.hasAsked || [task, ...run.history.steering].join().includes(value);
    if (!earlier && !isUsers) this.state.invented.set(secret, { place: nameOfPlace(place), fields: new Set() });
    this.state.invented.get(secret)?.fields.add(field.id);

    const typed = { ...secret, label: field.name, call: call.written ?? '', task, screen: printScreen(screen) };
    for (const redactor of [state.censor.redactor, this.late]) hidePassword(redactor, typed);
    if (run) run.task = this.late.redact(run.task);
    run?.history.rewrite((text) => this.late.redact(text));
    this.rewrite();
  }

  /** A resumed run's task may already speak of a password that is no longer known. */
  private freeName(task: string): string {
    for (let number = 1; ; number++) {
      const name = number === 1 ? 'PASSWORD' : `PASSWORD_${number}`;
      const isTaken = this.state.passwords.has(name) || this.known.some((secret) => secret.name === name);
      if (!isTaken && !task.includes(placeholderOf(name))) return name;
    }
  }

  private rewrite(): void {
    try {
      this.host.rewriteJournal((text) => this.late.redact(text));
    } catch (error) {
      this.host.reporter.notice(`A password could not be taken out of the journal. ${errorText(error)}`);
    }
  }
}
