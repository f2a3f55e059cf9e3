type Method = (...args: unknown[]) => unknown;

/** Wraps a built-in method. A proxy keeps its name, length and native look, which some libraries check. */
export function intercept<Self = unknown>(
  owner: object | undefined,
  name: string,
  around: (call: Method, args: unknown[], self: Self) => unknown,
): void {
  const methods = owner as Record<string, Method> | undefined;
  const original = methods?.[name];
  if (!methods || !original) return;
  methods[name] = new Proxy(original, {
    apply: (target, self, args) => around((...passed) => Reflect.apply(target, self, passed), args, self),
  });
}
