import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { ActionError, ErrandError } from '../../core/errors.ts';
import { parseAddress } from './addresses.ts';
import type { BrowserState } from './browser-state.ts';
import { navigate } from './navigate.ts';

/** The address that a user means: a web address, a bare host, or the path of a page on disk. */
export function userAddress(address: string): URL {
  const isFile = /\.(x?html?|svg|pdf|txt)$/i.test(address) && existsSync(address);
  const url = isFile ? pathToFileURL(address) : parseAddress(address);
  if (url && /^(https?|file|chrome|edge|about|data|javascript|view-source):$/.test(url.protocol)) return url;
  throw new ErrandError('input', `"${address}" is not a web address. Give one such as https://example.com.`);
}

function explain({ advice: { prompt, vars } }: ActionError): string {
  if (vars.host) return `${vars.host} is not an allowed host. Add it with --allow-host`;
  if (/CERT/.test(String(vars.reason)))
    return `its certificate is not trusted (${vars.reason}). If it is a private one, pass --certificate`;
  if (/PROXY|TUNNEL/.test(String(vars.reason))) return `the proxy failed (${vars.reason}). Check --proxy`;
  if (/AUTH/.test(String(vars.reason))) return 'it asks for a name and password. Check --basic-auth or --proxy';
  const cause = vars.seconds
    ? `no answer in ${vars.seconds} s`
    : (vars.reason ?? prompt.replace(/.*\//, '').replaceAll('-', ' '));
  return `${cause}. Check the address, and that the site is up`;
}

/** Goes to an address that the user gave. In their own browser it takes a new tab, and leaves theirs alone. */
export async function visit(state: BrowserState, address: string, signal?: AbortSignal): Promise<void> {
  const url = userAddress(address);
  const { tabs, rules } = state;
  rules.policy.permit(url);
  try {
    const stopped = tabs.current?.dialog ? tabs.currentEntry : undefined;
    if (stopped || !(tabs.currentEntry?.isOurs || state.isPlaywright)) await tabs.open();
    if (stopped?.isOurs) await tabs.close(stopped);
    await navigate(state, url, signal);
    if (tabs.current) tabs.current.loading.hasHistory = false;
  } catch (error) {
    if (!(error instanceof ActionError)) throw error;
    url.password = '';
    throw new ErrandError('input', `Cannot open ${url.href}: ${explain(error)}.`, { cause: error });
  }
}
