import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { BoundCall } from '../agent/bind-call.ts';
import type { Surroundings } from '../config/load-configuration.ts';
import type { Settings } from '../config/settings.ts';
import { choiceArgument, controlArgument, defineAction } from '../core/action.ts';
import { ActionError } from '../core/errors.ts';
import { message } from '../core/message.ts';
import { type Control, hasState, type Screen, type ScreenNode } from '../core/screen.ts';
import type { Surface } from '../core/surface.ts';
import { checkPlace } from '../secrets/check-place.ts';
import { listSecrets, openSecrets } from '../secrets/find-secrets.ts';
import { placeholderOf, Redactor } from '../secrets/redactor.ts';
import { ScreenCensor } from '../secrets/screen-censor.ts';
import { placesOf, type Secret } from '../secrets/secret.ts';
import { isTotp, parseTotp, totpCode } from '../secrets/totp.ts';
import type { FeatureDefinition } from './feature-host.ts';
import { fillField } from './fill-field.ts';

/** A code with less time left than this would expire before the form is sent. */
const FRESH_MS = 3000;

/** What a grammar offers. Given the choice, a small model types the password into the first field that it sees. */
function namesFor(field: Control | undefined, { nodes }: Screen, names: string[]): string[] {
  const isPassword = (node: ScreenNode) => hasState(node, 'password');
  const belongsElsewhere = field && !isPassword(field) && nodes.some(isPassword);
  return belongsElsewhere ? names.filter((name) => !/PASSW|PWD|(^|_)(PASS|PW)(_|$)/.test(name)) : names;
}

const declare = (names: string[]) => ({
  name: 'type_secret',
  args: z.object({
    id: controlArgument((control) => Boolean(control.editable)),
    name: choiceArgument((screen, field) => namesFor(field, screen, names)),
  }),
});

/** A surface outlives a run, and what was typed on it is still there for the next. */
const censors = new WeakMap<Surface, ScreenCensor>();

const entriesFor = (settings: Settings, { places, env }: Surroundings) =>
  listSecrets(places.home, env, settings.bindSecret);

function watchAll(redactor: Redactor, known: Secret[]): void {
  for (const { name, value } of known) redactor.watch(name, isTotp(value) ? parseTotp(name, value).key : value);
}

/** For text that is stored outside any run. */
export async function secretsRedactor(settings: Settings, around: Surroundings): Promise<(text: string) => string> {
  const redactor = new Redactor();
  watchAll(redactor, await openSecrets(entriesFor(settings, around), around.reporter));
  return (text) => redactor.redact(text);
}

const listing = (secrets: (Omit<Secret, 'value'> & { totp: boolean })[]) =>
  message('secrets', {
    secrets: secrets.map((secret) => ({ name: secret.name, places: placesOf(secret), one_time: secret.totp })),
  });

async function textToType({ name, value }: Secret, signal: AbortSignal): Promise<string> {
  if (!isTotp(value)) return value;
  const totp = parseTotp(name, value);
  const left = totp.period * 1000 - (Date.now() % (totp.period * 1000));
  if (left < FRESH_MS) await sleep(left + 10, undefined, { signal });
  return totpCode(totp, Date.now());
}

/** Refuses a call that would enter a secret's placeholder, or its name as a password, as if that were the value. */
function refusePlaceholders({ action, args, targets }: BoundCall, names: string[]): void {
  if (action.effect === 'read' || action.name === 'type_secret') return;
  const isPassword = [...targets.values()].some((control) => hasState(control, 'password'));
  for (const text of Object.values(args).filter((value) => typeof value === 'string')) {
    const [, opening, word = ''] =
      /^((?:<secret>|secret:|ERRAND_SECRET_|[$%{<[ ])*)(\w+)\W*(?:secret>\s*)?$/.exec(text) ?? [];
    const name = names.find((name) => text.includes(placeholderOf(name)) || (word === name && (opening || isPassword)));
    if (name) throw new ActionError(message('errors/secrets/placeholder', { name }));
  }
}

/** Lets the agent type secrets that it knows by name only, and keeps their values out of all that it sees. */
export const secrets: FeatureDefinition = {
  actions: [declare([])],
  offer(settings, around) {
    const entries = entriesFor(settings, around);
    if (entries.length === 0 || settings.without.includes('type_secret')) return { actions: [] };
    return { actions: [declare([])], byHand: true, briefing: listing(entries) };
  },
  async create(host) {
    const { settings, surface, reporter } = host;
    const entries = entriesFor(settings, host);
    const known = await openSecrets(entries, reporter);
    if (known.length === 0) return undefined;
    const names = known.map((secret) => secret.name);
    const censor = censors.get(surface) ?? new ScreenCensor();
    censors.set(surface, censor);
    const { redactor } = censor;
    watchAll(redactor, known);

    const typeSecret = defineAction({
      ...declare(names),
      effect: 'change',
      async run({ id, name: given }, context) {
        const wanted = given.toUpperCase().replace(/^\[SECRET:(\w+)\]$/, '$1');
        const secret = known.find(({ name }) => name === wanted);
        if (!secret) throw new ActionError(message('errors/secrets/unknown', { name: given, names }));
        const text = await textToType(secret, context.signal);
        // A fresh look, as the page may have moved since the model saw it, and that address was redacted.
        if (placesOf(secret).length > 0) checkPlace(secret, id, await surface.observe(context.signal));
        redactor.typing(secret.name, text);
        const effect = await fillField(surface, id, text, context);
        censor.filled.set(id, secret.name);
        // What `type` reads back may be the value in a form that no search would find.
        return { ...effect, says: [message('effects/secrets/typed', { name: secret.name })], changed: true };
      },
    });
    const usable = !settings.without.includes(typeSecret.name);
    return {
      actions: [typeSecret],
      briefing: () => (usable ? [listing(entries.filter(({ name }) => names.includes(name)))] : []),
      guard: (call) => refusePlaceholders(call, names),
      called({ ok, bound }) {
        if (ok && bound?.action.name === 'type') censor.filled.delete(Number(bound.args.id));
      },
      redact: (text) => redactor.redact(text),
      scrub: (text) => redactor.redact(text, 'distinctive'),
      redactScreen: (screen) => censor.redact(screen),
      masks: (screen) => censor.masks(screen),
    };
  },
};
