import { type Attributes, context, type Span, SpanKind, SpanStatusCode, type Tracer, trace } from '@opentelemetry/api';
import type { EventOf, RunEvent } from '../core/events.ts';
import type { Usage } from '../core/model.ts';

const PROVIDER_NAMES: Record<string, string> = {
  azure: 'azure.ai.openai',
  bedrock: 'aws.bedrock',
  vertex: 'gcp.vertex_ai',
  google: 'gcp.gemini',
};

function modelAttributes(spec: string) {
  const [provider = '', ...id] = spec.split(':');
  return { 'gen_ai.provider.name': PROVIDER_NAMES[provider] ?? provider, 'gen_ai.request.model': id.join(':') || spec };
}

const usageAttributes = ({ inputTokens, cachedTokens, outputTokens, cost }: Usage): Attributes => ({
  'gen_ai.usage.input_tokens': inputTokens,
  'gen_ai.usage.cache_read.input_tokens': cachedTokens,
  'gen_ai.usage.output_tokens': outputTokens,
  'errand.cost': cost ?? undefined,
});

function end(span: Span | undefined, at: number, error?: string): void {
  if (error) span?.setAttribute('error.type', error).setStatus({ code: SpanStatusCode.ERROR });
  span?.end(new Date(at));
}

/** Turns one run's events into spans, under the GenAI conventions. No text of a task, page or reply goes into them. */
export class RunSpans {
  private readonly tracer: Tracer;
  private readonly caller = context.active();
  private run: Span | undefined;
  private step: { span: Span; number: number; began: number } | undefined;
  private modelOf: (role: string) => string = () => '';
  /** Model calls and actions that have begun, and have no outcome yet. */
  private open: EventOf<'asked' | 'calling'>[] = [];
  private lastAt = 0;

  constructor(tracer: Tracer) {
    this.tracer = tracer;
  }

  add(event: RunEvent): void {
    if ('promptVersion' in event) this.begin(event);
    else if (event.type === 'ended') this.finish(event);
    else if (event.step > (this.step?.number ?? 0)) this.beginStep(event.step);

    if (event.type === 'switched') {
      const before = this.modelOf;
      this.modelOf = (role) => (before(role) === event.from ? event.to : before(role));
    }
    if (event.type === 'asked' || event.type === 'calling') this.open.push(event);
    if (event.type === 'replied') {
      this.settle((begun) => begun.type === 'asked' && begun.role === event.role);
      end(this.chat(event.role, event.at - event.ms).setAttributes(usageAttributes(event.usage)), event.at);
    }
    if (event.type === 'called') {
      this.settle((begun) => begun.type === 'calling' && begun.call === event.call);
      end(this.action(event.call, event.at - event.ms), event.at, event.ok ? undefined : (event.code ?? '_OTHER'));
    }
    this.lastAt = event.at;
  }

  private begin({ run, model, promptVersion, settings, at }: Omit<EventOf<'started'>, 'type'>): void {
    const roles = (settings.modelFor ?? {}) as Record<string, string>;
    this.modelOf = (role) => roles[role] ?? roles[role === 'executor' ? 'agent' : role] ?? String(settings.model);
    const attributes = {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': 'errand',
      'gen_ai.conversation.id': run,
      ...modelAttributes(model),
      'errand.prompt_version': promptVersion,
      'errand.surface': String(settings.surface),
      'errand.strategy': String(settings.strategy),
    };
    this.run = this.tracer.startSpan('invoke_agent errand', { attributes, startTime: new Date(at) }, this.caller);
  }

  /** A step begins with a look, which has no event until it is over. */
  private beginStep(number: number): void {
    end(this.step?.span, this.lastAt);
    this.step = undefined;
    this.step = { number, began: this.lastAt, span: this.child('step', this.lastAt, { 'errand.step': number }) };
  }

  private finish({ result, at }: EventOf<'ended'>): void {
    const error = result.error ?? result.cause;
    for (const begun of this.open) {
      const span = begun.type === 'asked' ? this.chat(begun.role, begun.at) : this.action(begun.call, begun.at);
      end(span, at, error ?? '_OTHER');
    }
    end(this.step?.span, at);
    this.run?.setAttributes({ ...usageAttributes(result.usage), 'errand.status': result.status });
    end(this.run, at, error ?? (result.status === 'failed' ? 'failed' : undefined));
  }

  private settle(fits: (begun: EventOf<'asked' | 'calling'>) => boolean): void {
    const first = this.open.find(fits);
    this.open = this.open.filter((begun) => begun !== first);
  }

  private chat(role: string, began: number): Span {
    const model = modelAttributes(this.modelOf(role));
    const attributes = { 'gen_ai.operation.name': 'chat', ...model, 'errand.role': role };
    return this.child(`chat ${model['gen_ai.request.model']}`, began, attributes, SpanKind.CLIENT);
  }

  private action(call: string, began: number): Span {
    const [name = ''] = call.split('(');
    return this.child(`execute_tool ${name}`, began, {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': name,
    });
  }

  private child(name: string, began: number, attributes: Attributes, kind = SpanKind.INTERNAL): Span {
    const parent = this.step?.span ?? this.run;
    const startTime = new Date(Math.max(began, this.step?.began ?? 0));
    return this.tracer.startSpan(name, { attributes, kind, startTime }, parent && trace.setSpan(this.caller, parent));
  }
}
