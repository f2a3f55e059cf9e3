import { type Tracer, trace } from '@opentelemetry/api';
import { ErrandError } from '../core/errors.ts';
import type { Reporter } from '../core/reporter.ts';
import { packageVersion } from '../util/package-root.ts';

const EXPORT_MS = 3000;

function tracesAddress(env: NodeJS.ProcessEnv): string {
  const url =
    env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT || `${env.OTEL_EXPORTER_OTLP_ENDPOINT?.replace(/\/$/, '')}/v1/traces`;
  if (/^https?:\/\//.test(url) && URL.canParse(url)) return url;
  throw new ErrandError('input', 'OTEL_EXPORTER_OTLP_ENDPOINT must be an address such as http://localhost:4318.');
}

async function exporterFor(env: NodeJS.ProcessEnv) {
  const protocol = env.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL || env.OTEL_EXPORTER_OTLP_PROTOCOL || 'http/protobuf';
  const options = { url: tracesAddress(env), timeoutMillis: Number(env.OTEL_EXPORTER_OTLP_TIMEOUT) || EXPORT_MS };
  if (protocol === 'http/json')
    return new (await import('@opentelemetry/exporter-trace-otlp-http')).OTLPTraceExporter(options);
  if (protocol === 'http/protobuf')
    return new (await import('@opentelemetry/exporter-trace-otlp-proto')).OTLPTraceExporter(options);
  throw new ErrandError('input', `Errand sends traces as http/protobuf or http/json, not as ${protocol}.`);
}

/** The tracer of the program that uses the library. */
export const hostTracer = (): Tracer => trace.getTracer('errand', packageVersion());

/** A tracer of our own, which exports over OTLP. A collector that is down costs the spans, never the run. */
export async function ownTracing(env: NodeJS.ProcessEnv, reporter: Reporter) {
  const [exporter, { TracerProvider, BatchSpanProcessor }, resources] = await Promise.all([
    exporterFor(env),
    import('@opentelemetry/sdk-trace'),
    import('@opentelemetry/resources'),
  ]);
  const send = exporter.export.bind(exporter);
  exporter.export = (spans, done) =>
    send(spans, (result) => {
      if (result.error) reporter.notice(`Traces could not be sent: ${result.error.message || 'no connection'}.`);
      done(result);
    });
  const resource = resources
    .defaultResource()
    .merge(resources.resourceFromAttributes({ 'service.name': 'errand', 'service.version': packageVersion() }))
    .merge(resources.detectResources({ detectors: [resources.envDetector] }));
  const provider = new TracerProvider({ resource, spanProcessors: [new BatchSpanProcessor({ exporter })] });
  return { tracer: provider.getTracer('errand', packageVersion()), close: () => provider.shutdown() };
}
