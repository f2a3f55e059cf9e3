import { z } from 'zod';
import type { BoundCall } from '../../agent/bind-call.ts';
import type { Extension } from '../../agent/extension.ts';
import { SECRET_PLACEHOLDER } from '../../agent/redaction.ts';
import { type ActionContext, choiceArgument, controlArgument, defineAction, type Effect } from '../../core/action.ts';
import { ActionError } from '../../core/errors.ts';
import { controlById } from '../../core/find-control.ts';
import { focusedControl } from '../../core/focused-control.ts';
import { message } from '../../core/message.ts';
import { type Control, hasState, type Screen, type ScreenNode } from '../../core/screen.ts';
import type { ExtensionHost } from '../common/extension-host.ts';
import { askAboutPlace, checkPlace, howToBind } from './check-place.ts';
import type { LeakGuard } from './leak-guard.ts';
import { Passwords } from './passwords.ts';
import { nameOfPlace, placeOf } from './place.ts';
import { placeholdersIn, refusePlaceholders } from './placeholders.ts';
import { isBound, placesOf, type Secret } from './secret.ts';
import type { SurfaceSecrets } from './surface-secrets.ts';
import { isTotp, textToType } from './totp.ts';

const isPassword = (node: ScreenNode) => hasState(node, 'password');

/** What a grammar offers. Given the choice, a small model types the password into the first field that it sees. */
function namesFor(field: Control | undefined, { nodes }: Screen, names: string[]): string[] {
  const belongsElsewhere = field && !isPassword(field) && nodes.some(isPassword);
  return belongsElsewhere ? names.filter((name) => !/PASSW|PWD|(^|_)(PASS|PW)(_|$)/.test(name)) : names;
}

export const declareTypeSecret = (usableIn: (field: Control | undefined) => string[] = () => []) => ({
  name: 'type_secret',
  args: z.object({
    id: controlArgument((control) => Boolean(control.editable)),
    name: choiceArgument((screen, field) => namesFor(field, screen, usableIn(field))),
  }),
});

export const listing = (secrets: (Omit<Secret, 'value'> & { totp: boolean })[]) =>
  message('secrets', {
    secrets: secrets.map((secret) => ({ name: secret.name, places: placesOf(secret), one_time: secret.totp })),
  });

export function secretsHooks(host: ExtensionHost, state: SurfaceSecrets, leaks: LeakGuard, known: Secret[]): Extension {
  const { settings, operator, reporter, user, run } = host;
  const { censor } = state;
  const passwords = new Passwords(host, state, known);
  const names = known.map(({ name }) => name);
  const canType = known.length > 0 && !settings.without.includes('type_secret');

  const find = (name: string) => known.find((secret) => secret.name === name) ?? state.passwords.get(name);
  const meantBy = (given: unknown) =>
    find(
      String(given)
        .toUpperCase()
        .replace(/^\[SECRET:(\w+)\]$/, '$1'),
    );
  const isUsable = (secret: Secret, field?: ScreenNode) =>
    (!isBound(secret) && user.confirm !== undefined) ||
    Boolean(state.seen && state.allows(secret, placeOf(state.seen, field)));

  async function release(secret: Secret, id: unknown, signal: AbortSignal): Promise<string> {
    const text = await textToType(secret, signal);
    // A fresh look, as the page may have moved since the model saw it.
    if (!secret.anywhere) checkPlace(host, state, secret, id, await operator.lookUnredacted(signal));
    if (!known.includes(secret)) return text;
    censor.redactor.typing(secret.name, text);
    await leaks.watch(secret, text, host);
    return text;
  }

  /** A call that fails may still have left the value in the field, in a form that the page gave it. */
  async function fill(id: number, secret: Secret, context: ActionContext): Promise<Effect> {
    const text = await release(secret, id, context.signal);
    const [before, held] = [state.seen && controlById(state.seen, id), censor.filled.get(id)];
    censor.filled.set(id, secret.name);
    return operator.fill(id, text, context).catch(async (error) => {
      const now = await operator.lookUnredacted(context.signal).catch(() => undefined);
      const after = now && controlById(now, id);
      if (!held && before && after && before.value === after.value) censor.filled.delete(id);
      throw error;
    });
  }

  const typeSecret = defineAction({
    ...declareTypeSecret((field) => known.filter((secret) => isUsable(secret, field)).map(({ name }) => name)),
    effect: 'change',
    does: 'enter-text',
    async run({ id, name: given }, context) {
      const secret = meantBy(given);
      if (!secret) throw new ActionError(message('errors/secrets/unknown', { name: given, names }));
      const effect = await fill(id, secret, context);
      // What `type` reads back may be the value in a form that no search would find.
      return { ...effect, says: [message('effects/secrets/typed', { name: secret.name })], changed: true };
    },
  });

  /** A typed password is typed again by its placeholder, and a stored script has one where its password stood. */
  async function fillIn(call: BoundCall, signal: AbortSignal): Promise<boolean> {
    const { text, names: wanted } = placeholdersIn(call, [...state.passwords.keys()]);
    const values = new Map<string, string>();
    const id = call.args.id ?? (state.seen && focusedControl(state.seen)?.id);
    for (const name of wanted) {
      const secret = find(name);
      if (!secret) throw new ActionError(message('errors/secrets/not-kept', { name }));
      if (known.includes(secret) && !(run?.scripted && canType))
        throw new ActionError(message('errors/secrets/placeholder', { name }));
      await askAboutPlace(host, state, secret, id, signal);
      values.set(name, await release(secret, id, signal));
    }
    if (values.size > 0) call.args.text = text.replace(SECRET_PLACEHOLDER, (_, name: string) => values.get(name) ?? '');
    return values.size > 0;
  }

  /** Only those that can be typed somewhere on this screen are offered. */
  function offerOn({ nodes }: Screen) {
    const fields = nodes.filter(({ editable }) => editable);
    const usable = known.filter((secret) => [undefined, ...fields].some((field) => isUsable(secret, field)));
    const signIn = state.seen && fields.some(isPassword) && placeOf(state.seen, fields.find(isPassword));
    const unnamed = usable.length === 0 && known.find((secret) => !isBound(secret));
    if (signIn && unnamed) {
      const place = nameOfPlace(signIn);
      reporter.notice(
        `The secret ${unnamed.name} is not offered at ${place}, which you did not name. ${howToBind(unnamed, signIn)}`,
      );
    }
    return usable.length > 0 ? [listing(usable.map((secret) => ({ ...secret, totp: isTotp(secret.value) })))] : [];
  }

  return {
    actions: known.length > 0 ? [typeSecret] : [],
    prompt: (screen) => ({ context: [...(canType ? offerOn(screen) : []), ...passwords.context(screen)] }),
    async guard(call, screen, signal) {
      const secret = call.action === typeSecret && meantBy(call.args.name);
      if (secret) await askAboutPlace(host, state, secret, call.args.id, signal);
      if (call.action !== typeSecret && !(await fillIn(call, signal))) refusePlaceholders(call, names);
      passwords.guard(call);
      if (known.length > 0) await leaks.guard(call, screen, known, host);
    },
    called(result) {
      const { ok, bound } = result;
      if (ok && bound?.action.does === 'enter-text' && 'text' in bound.args && !bound.args.append)
        censor.filled.delete(Number(bound.args.id));
      passwords.called(result);
    },
    finish: (result) => passwords.finish(result),
  };
}
