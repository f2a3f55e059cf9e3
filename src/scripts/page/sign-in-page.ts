import { isSearch } from '../../core/is-search.ts';
import { hasState, isControl, type Screen } from '../../core/screen.ts';

/** A name, and perhaps a one-time code. */
const MAX_OTHER_FIELDS = 2;
const SIGN_IN = /(^|[^\p{L}])((log|sign)[ _-]?(in|on)|anmelden|connexion|iniciar sesión|вход|войти)($|[^\p{L}])/iu;
const SIGN_OUT = /(^|[^\p{L}])((log|sign)[ _-]?(out|off)|abmelden|déconnexion|cerrar sesión|выход|выйти)($|[^\p{L}])/iu;

export const saysSignOut = (text: string): boolean => SIGN_OUT.test(text);

export function isSignInAddress(address: string | undefined): boolean {
  const { pathname = '', hash = '', searchParams = [] } = URL.parse(address ?? '') ?? {};
  const commands = [...searchParams].flatMap(([name, value]) => (/^(do|action|page)$/.test(name) ? value : []));
  return [pathname, hash, ...commands].some((part) => SIGN_IN.test(part));
}

/** By its address or its title, whatever else is on it. */
export const isNamedSignIn = ({ location, title }: Screen): boolean => isSignInAddress(location) || SIGN_IN.test(title);

/** It asks for one password and little else, which needs no language to tell, or it says that it signs in. */
export function asksToSignIn(screen: Screen): boolean {
  const controls = screen.nodes.filter(isControl);
  const fields = controls.filter((control) => control.editable && !isSearch(control));
  const passwords = fields.filter((field) => hasState(field, 'password')).length;
  if (controls.some(({ name }) => saysSignOut(name)) || fields.length - passwords > MAX_OTHER_FIELDS) return false;
  return passwords === 1 || (passwords === 0 && isNamedSignIn(screen));
}

/** A page that strangers may see too has a link for them, where a user has the way out. */
export function offersSignIn({ nodes }: Screen): boolean {
  const names = nodes.flatMap(({ role, name }) => (role === 'link' || role === 'button' ? name : []));
  return (
    !names.some(saysSignOut) && names.some((name) => SIGN_IN.test(name) && !/\p{L}/u.test(name.replace(SIGN_IN, '')))
  );
}
