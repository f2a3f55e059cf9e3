import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import { ActionError } from '../../core/errors.ts';
import { escapeTags, type Message, message } from '../../core/message.ts';
import { stringifyJson } from '../../core/numeral.ts';
import { addressActs, flatFields, isReading, type OutgoingRequest } from '../../core/request.ts';
import type { HostFunction } from '../../sandbox/sandbox.ts';
import { decodeText, isEncoding } from '../../util/files.ts';
import { shorten } from '../../util/text.ts';
import { addressOf, describeSend } from '../common/describe-send.ts';
import type { RunExtensionHost } from '../common/extension-host.ts';
import { isAllowed, readOnlyRefusal } from '../common/send-rules.ts';
import { grantedHosts } from '../common/settings.ts';
import { waitForUser } from '../common/wait-for-user.ts';
import { allowedFetch, checkAllowed, type WebRequest, type WebResponse } from './allowed-fetch.ts';
import { hostFunction } from './host-function.ts';
import { redactBytes } from './redact-bytes.ts';

const MAX_REQUESTS = 200;

const fields = z.record(z.string(), z.coerce.string());

const httpArguments = z.object({
  url: z.url(),
  method: z.string().toUpperCase().default('GET'),
  headers: fields.default({}),
  params: fields.default({}),
  json: z.unknown().optional(),
  data: z.union([z.string(), z.object({ $bytes: z.base64() }), fields]).optional(),
});

function requestOf({ url: address, method, headers, params, json, data }: z.output<typeof httpArguments>): WebRequest {
  const url = new URL(address);
  for (const [name, value] of Object.entries(params)) url.searchParams.append(name, value);
  const given = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  const typed = (type: string, body: string) => ({ url, method, headers: { 'content-type': type, ...given }, body });
  if (json !== undefined) return typed('application/json', stringifyJson(json));
  if (typeof data !== 'object') return { url, method, headers: given, body: data };
  if ('$bytes' in data) return { url, method, headers: given, body: Buffer.from(data.$bytes, 'base64') };
  return typed('application/x-www-form-urlencoded', String(new URLSearchParams(data)));
}

function fieldsOf({ url, method, params, json, data }: z.output<typeof httpArguments>): OutgoingRequest['fields'] {
  if (method === 'GET') return [...new URL(url).searchParams, ...Object.entries(params)];
  return flatFields(json === undefined ? (data ?? {}) : json);
}

/** What `http` returns to Python. */
function responseValue({ url, status, headers, body }: WebResponse, redact: (text: string) => string) {
  const [, declared = ''] = /charset="?([\w-]+)/i.exec(headers.get('content-type') ?? '') ?? [];
  // Many servers declare Latin-1 whatever they send.
  const charset = isEncoding(declared) && !isUtf8(body) ? declared : undefined;
  return {
    $response: true,
    url: redact(url),
    status,
    ok: status < 400,
    headers: Object.fromEntries([...headers].map(([name, value]) => [name, redact(value)])),
    text: redact(decodeText(body, charset)),
    content: { $bytes: redactBytes(body, redact).toString('base64') },
  };
}

/** The scripter's way to the web. Each request that is sent is added to `log`. */
export function httpFunction(host: RunExtensionHost, log: Message[], signal: AbortSignal): HostFunction {
  const { settings, user, prompts, operator, run } = host;
  const { redact } = operator;
  return hostFunction('http', httpArguments, prompts, async (args) => {
    if (log.length >= MAX_REQUESTS)
      throw new ActionError(message('errors/python/too-many-requests', { limit: MAX_REQUESTS }));
    const request = requestOf(args);
    const { method, url } = request;
    const placeholder = /\[secret:\w+\]/.test(JSON.stringify(args));
    if (placeholder) throw new ActionError(message('errors/python/secret-in-request'));
    checkAllowed(request, grantedHosts(settings));
    const address = shorten(redact(url.href), 200);
    const isSend = !isReading(method) || addressActs(url.href);
    const send = operator.redact({ method, url: url.href, fields: fieldsOf(args), isForm: false });
    if (isSend && !isAllowed(send, settings.allowSend)) {
      if (settings.readOnly) throw readOnlyRefusal(`${method} ${addressOf(send.url)}`);
      const question = `May the agent send ${describeSend(send)}?`;
      if (settings.confirmSubmit && !(await waitForUser(user.confirm, question, signal))) {
        throw new ActionError(message('errors/user-declined'));
      }
    }
    let response: WebResponse | undefined;
    try {
      response = await allowedFetch(request, grantedHosts(settings), signal, host.env);
      return { value: responseValue(response, redact) };
    } catch (error) {
      throw error instanceof ActionError ? new ActionError(operator.redact(error.advice)) : error;
    } finally {
      if (isSend) run.evidence.sent({ ...send, status: response?.status ?? null });
      log.push(message('effects/python/request', { method: escapeTags(method), address, status: response?.status }));
    }
  });
}
