import { RunOver } from '../../agent/run-over.ts';
import type { Action } from '../../core/action.ts';
import { ActionError, ErrandError, errorText } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import { withinSeconds } from '../../util/deadline.ts';
import { shorten } from '../../util/text.ts';
import type { CustomAction, CustomActionContext } from '../common/custom-parts.ts';
import type { ExtensionDefinition, ExtensionHost } from '../common/extension-host.ts';

const MAX_RESULT_CHARACTERS = 20_000;

function adapt(custom: CustomAction, { run, operator }: ExtensionHost): Action {
  const { name, args, readOnly = false, timeout = 60 } = custom;
  return {
    name,
    args,
    effect: readOnly ? 'read' : 'change',
    offScreen: true,
    async run(given, { screen, signal: stopped }) {
      const late = new ActionError(message('errors/custom/timeout', { name, seconds: timeout }), 'timeout');
      return withinSeconds(timeout, stopped, late, async (signal) => {
        const ask: CustomActionContext['ask'] = async (role, vars = {}) => {
          if (!run) throw new ErrandError('input', 'A role can be asked only during a run.');
          return run.role(role)(operator.redact(vars), signal);
        };
        try {
          const returned = await custom.run(given, { screen, signal, ask });
          const json: string | undefined = JSON.stringify(returned);
          const value: unknown = json && JSON.parse(json);
          // Redacted before it is cut, as a part of a secret would no longer be recognised.
          const told = (typeof value === 'string' ? value : json) ?? '';
          const text = shorten(operator.redact(told), MAX_RESULT_CHARACTERS);
          return { says: [message('effects/custom/returned', { text })], changed: !readOnly, value };
        } catch (error) {
          if (error instanceof RunOver) throw error;
          throw new ActionError(message('errors/custom/failed', { name, reason: errorText(error) }));
        }
      });
    },
  };
}

export const customActions: ExtensionDefinition = {
  create(host) {
    const actions = host.customParts.actions.map((custom) => adapt(custom, host));
    return actions.length > 0 ? { actions } : undefined;
  },
};
