/** The address of a route of Ollama's own API, whichever of its APIs the user's address names. */
export const ollamaApi = (base: URL | undefined, route: string): string =>
  `${base?.origin}${base?.pathname.replace(/(\/v1|\/api)?\/*$/, '')}/api/${route}`;
