// A site's own tokens are no secrets that Errand knows, so they are told by their names.
const NAME = String.raw`[\w.%[\]-]{0,60}?(?:pass(?:w(?:or)?d|phrase|code)|pwd|secret|token|api[-_]?key|authorization|cookie|session[-_]?id|signature|credential|jwt)[\w.%[\]-]{0,60}`;
const HEADER = new RegExp(`^(?:${NAME}|.*auth.*|.*-key)$`, 'i');
const HIDDEN = '[hidden]';

const PLACES = [
  new RegExp(String.raw`("${NAME}"\s*:\s*")(?:[^"\\]|\\.)+`, 'gi'),
  new RegExp(String.raw`((?:^|[?&#;\s])${NAME}=)[^&#\s"'<]+`, 'gi'),
  new RegExp(String.raw`(name="${NAME}"\r?\n\r?\n)[^\r\n]+`, 'gi'),
  new RegExp(String.raw`(name="${NAME}"[^<>]{0,200}?\b(?:value|content)=")[^"]+`, 'gi'),
  /(\bBearer\s+)[\w.~+/=-]{8,}/g,
  /(:\/\/[^\s/:@]{1,100}:)[^\s/@]{1,200}(?=@)/g,
];

/** Hides the values of passwords and tokens in an address, a form, JSON or a page's hidden fields. */
export const hideCredentials = (text: string): string =>
  PLACES.reduce((hidden, place) => hidden.replace(place, `$1${HIDDEN}`), text);

export const hideHeader = (name: string, value: string): string =>
  HEADER.test(name) && !/^(www-authenticate|access-control-.*)$/i.test(name) ? HIDDEN : hideCredentials(value);
