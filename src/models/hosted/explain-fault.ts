import { ErrandError, type ErrorKind } from '../../core/errors.ts';
import type { Fault } from './fault.ts';
import type { Connection } from './provider.ts';

function wayOut({ status = 0, message, transient }: Fault, connection: Connection): [ErrorKind, string] {
  const { provider, id, url, keyVariable } = connection;
  if (status === 401 || status === 403 || (status === 400 && /API.key/i.test(message))) {
    return ['setup', `Check the key in ${keyVariable}, and that it may use this model.`];
  }
  if (status === 402 || (!transient && /quota|credit balance/i.test(message))) {
    return ['setup', "Check the account's plan and billing."];
  }
  if (status === 404 || (status === 400 && /(unknown|invalid) model|model.*(not exist|not found)/i.test(message))) {
    if (provider.advice) return ['setup', provider.advice.unknownModel(id)];
    return ['setup', `Check the model's name${url ? ' and --base-url (it often ends in /v1)' : ''}.`];
  }
  if (status >= 300 && status < 400) return ['setup', 'Give --base-url the address that this one redirects to.'];
  if (!status && /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|bad port|certificate/.test(message)) {
    if (provider.advice) return ['setup', provider.advice.unreachable];
    return ['setup', url ? 'Check --base-url, and that the server is running.' : 'Check the connection.'];
  }
  if (transient) return ['model', 'Try again later, or use another model.'];
  if (/context (length|window|size)|too long/i.test(message)) {
    return ['model', "Set --context-window to the model's real window."];
  }
  return ['model', 'Change the setting that it names, or use another model.'];
}

export const describeFault = ({ status, message }: Fault, { name }: Connection): string =>
  `${name} ${status ? `answered HTTP ${status}` : 'failed'}: ${message}.`;

/** `outcome` says why no further try is made. */
export function explainFault(fault: Fault, connection: Connection, outcome?: string): ErrandError {
  const [kind, advice] = wayOut(fault, connection);
  return new ErrandError(kind, [describeFault(fault, connection), outcome, advice].filter(Boolean).join(' '));
}
