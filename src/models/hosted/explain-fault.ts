import { ErrandError, type ErrorKind } from '../../core/errors.ts';
import type { Fault } from './fault.ts';
import type { Connection } from './provider.ts';

const UNKNOWN_MODEL =
  /(unknown|invalid|not a valid) model|model.*(not exist|not found|decommissioned|no longer)|model identifier/i;

type Topic = 'key' | 'name' | 'account' | 'address' | 'call';

const KINDS: Record<Topic, ErrorKind> = {
  key: 'setup',
  name: 'setup',
  account: 'setup',
  address: 'setup',
  call: 'model',
};

/** A call that will not be tried again. `topic` is what the user must look at. */
export class CallFailed extends ErrandError {
  readonly topic: Topic;

  constructor(topic: Topic, message: string) {
    super(KINDS[topic], message);
    this.topic = topic;
  }
}

function wayOut({ status = 0, message, transient, filtered }: Fault, connection: Connection): [Topic, string] {
  const { provider, id, url, keyVariable } = connection;
  if (filtered) return ['call', 'Reword the task, or use another model.'];
  if (/certificate/.test(message) && !status) {
    return ['address', 'If your network has a certificate authority of its own, name its file in NODE_EXTRA_CA_CERTS.'];
  }
  if (message.startsWith('the proxy at')) {
    return ['address', 'Check HTTPS_PROXY or HTTP_PROXY and the password in it, or name the host in NO_PROXY.'];
  }
  if (status === 401 || status === 403 || (status <= 400 && /API.key|invalid_grant/i.test(message))) {
    return ['key', `Check the key in ${keyVariable}, and that it may use this model.`];
  }
  if (status === 402 || (!transient && /quota|credit balance/i.test(message))) {
    return ['account', "Check the account's plan and billing."];
  }
  if (status === 404 || (status === 400 && UNKNOWN_MODEL.test(message))) {
    const usual = `Check the model's name${url ? ' and --base-url (it often ends in /v1)' : ''}.`;
    return ['name', provider.advice?.unknownModel?.(id) ?? usual];
  }
  if (status >= 300 && status < 400) return ['address', 'Give --base-url the address that this one redirects to.'];
  if (!status && /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|Connect Timeout|bad port/.test(message)) {
    const usual = url
      ? 'Check --base-url, and that the server is running.'
      : 'Check the connection, and set HTTPS_PROXY if your network needs a proxy.';
    return ['address', provider.advice?.unreachable ?? usual];
  }
  if (transient) return ['call', 'Try again later, or use another model.'];
  if (/context (length|window|size)|too long/i.test(message)) {
    return ['call', "Set --context-window to the model's real window."];
  }
  return ['call', 'Change the setting that it names, or use another model.'];
}

export const describeFault = ({ status, message }: Fault, { name }: Connection): string =>
  `${name} ${status ? `answered HTTP ${status}` : 'failed'}: ${message}.`;

/** `outcome` says why no further try is made. */
export function explainFault(fault: Fault, connection: Connection, outcome?: string): CallFailed {
  const [topic, advice] = wayOut(fault, connection);
  return new CallFailed(topic, [describeFault(fault, connection), outcome, advice].filter(Boolean).join(' '));
}
