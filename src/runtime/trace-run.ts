import type { RunSpans } from '../telemetry/run-spans.ts';
import { tracingWanted } from '../telemetry/tracing-wanted.ts';
import type { Resources } from './resources.ts';

/** What turns a run's events into spans. Unless tracing is configured there is nothing, and nothing is loaded. */
export async function traceRun(resources: Resources): Promise<RunSpans | undefined> {
  const { env, reporter } = resources.environment;
  const wanted = tracingWanted(env);
  if (!wanted) return undefined;
  const { hostTracer, ownTracing } = await import('../telemetry/open-tracing.ts');
  const spans = await import('../telemetry/run-spans.ts');
  if (wanted === 'host') return new spans.RunSpans(hostTracer());
  const { tracer } = await resources.shared('tracing', () => ownTracing(env, reporter));
  return new spans.RunSpans(tracer);
}
