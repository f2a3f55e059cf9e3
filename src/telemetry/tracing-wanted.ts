/** Where OpenTelemetry's API keeps what a program has registered. Looking there spares loading it. */
const REGISTRY = Symbol.for('opentelemetry.js.api.1');

/** `host`: the program that uses the library has set up tracing. `own`: the environment names a collector. */
export function tracingWanted(env: NodeJS.ProcessEnv): 'host' | 'own' | undefined {
  if (env.OTEL_SDK_DISABLED?.toLowerCase() === 'true' || env.OTEL_TRACES_EXPORTER === 'none') return undefined;
  if (Reflect.get(globalThis, REGISTRY)?.trace) return 'host';
  return env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || env.OTEL_EXPORTER_OTLP_ENDPOINT ? 'own' : undefined;
}
