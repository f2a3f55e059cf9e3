import { createApi } from '../shared/api.ts';
import { watched } from './watched.ts';

const TOKEN_KEY = 'errand.token';

/** Takes the token out of the address, where a screenshot or a shared link would give it away. */
function takeToken(): string {
  const given = new URLSearchParams(location.search).get('token');
  if (given) {
    localStorage.setItem(TOKEN_KEY, given);
    history.replaceState(null, '', `/${location.hash}`);
  }
  return localStorage.getItem(TOKEN_KEY) ?? '';
}

const token = takeToken();
const link = watched<'up' | 'down' | 'refused'>(token ? 'up' : 'refused');

const onStatus = (status: number) => link.set(status === 0 ? 'down' : status === 401 ? 'refused' : 'up');

export const api = createApi({ origin: '', token, onStatus });

/** How the latest request to the server fared. */
export const useLink = link.use;

/** `given` is the token, or the whole address that holds it. */
export function signIn(given: string): void {
  localStorage.setItem(TOKEN_KEY, /token=([\w-]+)/.exec(given)?.[1] ?? given.replace(/[^\w-]/g, ''));
  location.reload();
}
