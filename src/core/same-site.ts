function siteOf(address: string): string | undefined {
  const host = URL.parse(address)?.hostname;
  return host && /[a-z]$/.test(host) ? host.split('.').slice(-2).join('.') : host;
}

/** Whether two addresses look like one owner's, as a shop's and its API's do. Too loose to guard anything with. */
export const looksSameSite = (a: string, b: string): boolean => siteOf(a) === siteOf(b);
