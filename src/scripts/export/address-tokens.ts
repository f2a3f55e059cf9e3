const TOKEN_NAME =
  /(^|[_.-]|(?<=[a-z])(?=[A-Z]))(api_?key|key|\w*token|secret|sig|signature|auth|session|\w*sess(ion)?_?(id|key)|sid|\w*nonce|password|passwd|pwd|jwt|otp|ticket)$/i;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const SHORTEST_TOKEN = 4;

/** A long run of letters and figures, as no word or slug is. A UUID is more often a record's name than a key. */
const looksRandom = (text: string): boolean =>
  !UUID.test(text) &&
  text.length >= 20 &&
  /^[\w.~%=+-]+$/.test(text) &&
  text.split(/[-_.+]/).some((part) => part.length >= 16 && /\d.*\d/.test(part) && /[a-z]/i.test(part));

export const isToken = (name: string, value: string): boolean =>
  (TOKEN_NAME.test(name) && value.length >= SHORTEST_TOKEN) || looksRandom(value);

/** What in an address may let its holder in, as it is spelt there, and a name for each. */
export function tokensIn(address: string): { label: string; spelt: string }[] {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) return [];
  const pairs = [...address.matchAll(/[?&#;]([^=&#;?]+)=([^&#;]*)/g)];
  return [
    ...(url.password ? [{ label: 'password', spelt: url.password }] : []),
    ...url.pathname.split('/').flatMap((spelt) => (looksRandom(spelt) ? { label: 'token', spelt } : [])),
    ...pairs.flatMap(([, label = '', spelt = '']) =>
      isToken(label, spelt) ? { label: TOKEN_NAME.test(label) ? label : `${label} token`, spelt } : [],
    ),
  ];
}
