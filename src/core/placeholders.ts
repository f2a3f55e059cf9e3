export const PLACEHOLDER = /\{\{\s*([\p{XID_Start}_]\p{XID_Continue}*)\s*\}\}/gu;

export const namesUsed = (text: string): string[] => [...text.matchAll(PLACEHOLDER)].map(([, name = '']) => name);

/** Puts values in the place of `{{ name }}`. An unknown name stays as it is. */
export const fill = (text: string, values: Record<string, string>, escapeValue = (value: string) => value): string =>
  text.replace(PLACEHOLDER, (whole, name: string) =>
    Object.hasOwn(values, name) ? escapeValue(values[name] ?? '') : whole,
  );
