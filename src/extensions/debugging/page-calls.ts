import type { Operator } from '../../agent/operator.ts';
import { SECRET_PLACEHOLDER } from '../../agent/redaction.ts';
import { type Action, defineAction } from '../../core/action.ts';
import type { Debugger } from '../../core/debugger.ts';
import { ActionError, ErrandError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import { hasState } from '../../core/screen.ts';
import { shorten } from '../../util/text.ts';
import { CALLS } from './calls.ts';
import { hideCredentials } from './hide-credentials.ts';

const MAX_RESULT = 10_000;

/** A PDF cannot be redacted, and a script could spell a secret in a way that no search finds. */
async function refuseIfSecretShows(operator: Operator, call: string, signal: AbortSignal): Promise<void> {
  if (!operator.isHiding) return;
  const page = (await operator.wholePage(signal)) ?? (await operator.look(signal));
  const hasPassword = page.nodes.some((node) => hasState(node, 'password') && hasState(node, 'filled'));
  const isReadable = hasPassword && call === CALLS.evaluate.name;
  if (isReadable || JSON.stringify(page).search(SECRET_PLACEHOLDER) >= 0)
    throw new ActionError(message('errors/debugging/secret-shows', { call }));
}

export const pageCalls = (page: Debugger, operator: Operator): Action[] => [
  defineAction({
    ...CALLS.resize,
    effect: 'read',
    async run({ width, height }) {
      await page.resize(width, height);
      return { says: [message('effects/debugging/resized', { width, height })], changed: true };
    },
  }),
  defineAction({
    ...CALLS.savePdf,
    effect: 'read',
    does: 'report',
    async run({ name }, { screen, signal }) {
      await refuseIfSecretShows(operator, CALLS.savePdf.name, signal);
      const path = await page.savePdf(name ?? (shorten(screen.title, 80) || 'page'));
      return { says: [message('effects/debugging/saved', { path })], changed: true, value: path };
    },
  }),
];

export const evaluateCall = (operator: Operator): Action =>
  defineAction({
    ...CALLS.evaluate,
    effect: 'change',
    async run({ js }, { signal }) {
      await refuseIfSecretShows(operator, CALLS.evaluate.name, signal);
      // Other tools take a function, so their users write one.
      const code = /^(async\b|function\b|\(\s*\)\s*=>)/.test(js) ? `(${js})()` : js;
      const value = await operator.evaluate(code).catch((error) => {
        if (!(error instanceof ErrandError && error.kind === 'input')) throw error;
        throw new ActionError(message('errors/debugging/evaluation', { reason: error.message }));
      });
      const json = hideCredentials(JSON.stringify(operator.redact(value)) ?? 'undefined');
      const told = { value: shorten(json, MAX_RESULT), length: json.length > MAX_RESULT ? json.length : undefined };
      return { says: [message('effects/debugging/evaluated', told)], value };
    },
  });
