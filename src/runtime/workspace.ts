import pLimit from 'p-limit';
import type { z } from 'zod';
import { roleBinder } from '../agent/bind-role.ts';
import { done, fail } from '../agent/ending-actions.ts';
import { EvidenceRecord } from '../agent/evidence-record.ts';
import { History } from '../agent/history.ts';
import { Meter } from '../agent/meter.ts';
import { Operator } from '../agent/operator.ts';
import { Plan } from '../agent/plan.ts';
import { ProgressGuard } from '../agent/progress-guard.ts';
import type { ModelAccess } from '../agent/run-context.ts';
import type { JsonSchema } from '../core/action.ts';
import { ErrandError } from '../core/errors.ts';
import type { Emit, RunResult } from '../core/events.ts';
import type { Message } from '../core/message.ts';
import type { Surface } from '../core/surface.ts';
import { rulesInForce } from '../extensions/behaviour/rules-in-force.ts';
import type { HostedRun } from '../extensions/common/extension-host.ts';
import type { Extraction } from '../extensions/data/extract/extract-data.ts';
import { Secrets } from '../extensions/secrets/secrets.ts';
import { openOcr, openVision } from '../extensions/vision/extension.ts';
import { runFolder } from '../runs/journal.ts';
import { requestKeeper } from '../runs/requests.ts';
import type { Caller, Parts, RunCaller } from './assembly.ts';
import { type ActResult, Client, type Observation } from './client.ts';
import { ClientJournal } from './client-journal.ts';
import { FACTORIES } from './known-actions.ts';
import { openPrompts } from './open-prompts.ts';
import { mergeOptions, type RunOptions } from './options.ts';
import type { Resources, Setup } from './resources.ts';
import type { Detour, RunParts, RunRequest } from './run-request.ts';
import { runTask } from './run-task.ts';
import { goToStart, startsWhereLeft } from './start-address.ts';
import { type Run, startRun } from './start-run.ts';

/**
 * One open browser context, phone or desktop, and the one place where settings become guards, extensions and a
 * journal. A run, a script, a resumed run and a client's calls all get their parts here. Its work is done one piece
 * at a time, in the order asked.
 */
export class Workspace {
  /** @internal */
  private readonly resources: Resources;
  /** @internal */
  private readonly setup: Setup;
  /** @internal */
  private readonly surface: Surface;
  /** @internal */
  private readonly secrets: Secrets;
  /** @internal */
  private readonly inTurn = pLimit(1);
  /** @internal */
  private client: Promise<Client> | undefined;
  /** @internal */
  private detour: Detour | undefined;

  /** @internal */
  constructor(resources: Resources, setup: Setup, surface: Surface, isResumed = false) {
    this.resources = resources;
    this.setup = setup;
    this.surface = surface;
    this.secrets = new Secrets(resources.environment, !isResumed && startsWhereLeft(setup));
  }

  /** @internal Opens one that stays open, at the start address. */
  static async open(resources: Resources, options: RunOptions, detour?: Detour): Promise<Workspace> {
    const setup = resources.configure(options);
    const surface = await resources.openSurface(setup);
    const workspace = new Workspace(resources, setup, surface);
    const location = async () => (await workspace.observe()).screen.location;
    workspace.detour = detour && ((request, outset) => detour(request, { ...outset, location }));
    try {
      await workspace.openClient();
      await goToStart(surface, setup, options.signal ?? resources.closed);
      return workspace;
    } catch (error) {
      await surface.close();
      throw error;
    }
  }

  /** @internal Does one run in a workspace of its own. `keepEvents` is for a run that somebody may iterate. */
  static runAlone(resources: Resources, request: RunRequest, keepEvents: boolean): Run {
    return startRun(resources, request, keepEvents, async (prepared) => {
      const { setup, signal } = prepared;
      const surface = await resources.openSurface(setup);
      const workspace = new Workspace(resources, setup, surface, Boolean(request.past));
      try {
        // A resumed run finds its own way back, once it has its cookies again.
        if (!request.past) await goToStart(surface, setup, signal);
        return await runTask(resources, prepared, (caller) => workspace.assemble(caller));
      } finally {
        await workspace.close();
      }
    });
  }

  readonly observe = (signal = this.resources.closed): Promise<Observation> =>
    this.withClient((client) => client.observe(signal));

  /** Makes calls, one a line, with no model. */
  readonly act = (calls: string, signal = this.resources.closed): Promise<ActResult> =>
    this.withClient((client) => client.act(calls, signal));

  /** Has a model take data from the whole page. Rejects if the page does not give what the schema requires. */
  readonly extract = <Data = string[]>(
    instruction: string,
    schema?: z.ZodType<Data> | JsonSchema,
    signal = this.resources.closed,
  ): Promise<Extraction<Data>> =>
    this.withClient((client) => client.extract(instruction, schema, signal)) as Promise<Extraction<Data>>;

  /** @internal */
  withClient<Result>(work: (client: Client) => Promise<Result>): Promise<Result> {
    return this.inTurn(async () => {
      const client = await this.openClient();
      // The caller's own code may have worked on the page since the last look.
      if (this.setup.options.page) client.operator.forget();
      return work(client);
    });
  }

  /** @internal Goes to an address that the user gave, as if the workspace had been opened there. */
  visit(url: string, signal: AbortSignal): Promise<void> {
    const setup = { ...this.setup, settings: { ...this.setup.settings, url } };
    return this.withClient(async (client) => {
      client.startAfresh();
      await this.secrets.load(setup.settings, '');
      await goToStart(this.surface, setup, signal);
    });
  }

  // The schema that gives `Data` its type has also checked the data.
  readonly run = <Data = unknown>(task: string, options: RunOptions<Data> = {}): Promise<RunResult<Data>> =>
    (this.launch({ task, options, detour: this.detour }, false) as Run<Data>).result;

  readonly start = <Data = unknown>(task: string, options: RunOptions<Data> = {}): Run<Data> =>
    this.launch({ task, options, detour: this.detour }, true) as Run<Data>;

  /** The value of a JavaScript expression in the page. */
  readonly evaluate = async (expression: string): Promise<unknown> => (await this.openClient()).evaluate(expression);

  /** A PNG of what is in view, with secrets blacked out. */
  readonly screenshot = async (): Promise<Uint8Array> => (await this.openClient()).screenshot();

  readonly close = async (): Promise<void> => {
    (await this.client)?.journal.end();
    await this.surface.close();
  };

  /** @internal Starts a run from wherever the surface is, unless its own options give an address. */
  launch(request: RunRequest, keepEvents: boolean): Run {
    const options = mergeOptions({ ...this.setup.options, url: undefined }, request.options);
    return startRun(this.resources, { ...request, options }, keepEvents, (prepared) =>
      this.inTurn(async () => {
        prepared.signal.throwIfAborted();
        (await this.openClient()).startAfresh();
        if (prepared.request.options.url) await goToStart(this.surface, prepared.setup, prepared.signal);
        return runTask(this.resources, prepared, (caller) => this.assemble(caller));
      }),
    );
  }

  /** @internal */
  private openClient(): Promise<Client> {
    const setup = this.setup;
    // The automatic profile holds back a model's calls, and not a client's.
    const own = { ...setup, settings: { ...setup.settings, without: setup.chosen.without } };
    this.client ??= openPrompts(this.resources, own).then(async (prompts) => {
      const journal = new ClientJournal(setup, prompts, this.secrets);
      // A run's limits do not hold for a client, whose calls have no end.
      const meter = new Meter({ maxSteps: Number.POSITIVE_INFINITY, maxTime: Number.POSITIVE_INFINITY });
      const signal = setup.options.signal ?? this.resources.closed;
      return new Client(await this.assemble({ setup, prompts, journal, meter, signal }), journal);
    });
    return this.client;
  }

  /** @internal Each part is made from those above it. */
  async assemble(caller: RunCaller): Promise<RunParts>;
  /** @internal */
  async assemble(caller: Caller): Promise<Parts>;
  async assemble(caller: Caller | RunCaller): Promise<Parts> {
    const { setup, prompts, journal, meter, signal } = caller;
    const { settings, options, customParts, environment } = setup;
    const { home } = environment.places;
    const resources = this.resources;
    const forRun = 'request' in caller ? caller : undefined;
    const { task = '', script, extensions = [] } = forRun?.request ?? {};

    const redaction = this.secrets;
    await redaction.load(settings, options.hooks?.isRelayed ? '' : task);
    const emit: Emit = (event) => journal.add(redaction.scrub(event));

    const modelFor = async (role: string) => {
      // A script that calls `extract` has asked for a model itself.
      if (script?.heal !== false || role === 'extractor') return resources.modelFor(setup, role);
      throw new ErrandError('input', 'The script makes a call that needs a model. Allow one with --heal.');
    };
    const keepRequest = forRun && (forRun.keepRequest ?? requestKeeper(home, forRun.id));
    const rules = (): Message => {
      const calls = operator.actions.map(({ name }) => name).filter((name) => prompts.offers(name));
      const occasion = { task: redaction.redact(task), surface: operator.traits.name, calls };
      return rulesInForce({ places: environment.places, settings, prompts }, occasion);
    };
    const models = {
      prompts,
      rules,
      settings,
      modelFor,
      meter,
      emit,
      signal,
      redaction,
      keepRequest,
    } satisfies ModelAccess;

    const evidence = new EvidenceRecord(meter, forRun?.past ?? []);
    const operator = new Operator({
      surface: this.surface,
      redaction,
      vision: openVision(settings, models, script ? 'script' : forRun ? 'agent' : 'client'),
      ocr: openOcr(settings, {
        surface: this.surface,
        redaction,
        host: { ...environment, cache: environment.places.cache, signal: resources.closed },
        shared: (key, make) => resources.shared(key, make),
      }),
      prompts,
      without: setup.chosen.without,
      emit,
      onSent: (sent) => evidence.sent(sent),
    });

    const run: HostedRun | undefined = forRun && {
      ...models,
      id: forRun.id,
      folder: runFolder(home, forRun.id),
      past: forRun.past,
      inbox: forRun.inbox,
      task: redaction.redact(task),
      scripted: script !== undefined,
      settings,
      operator,
      extensions: operator.extensions,
      evidence,
      progress: new ProgressGuard(),
      history: new History(prompts, emit),
      plan: new Plan(emit, forRun.past),
      role: roleBinder(models),

      now: () => options.clock ?? new Date(),
      shared: (key, make) => resources.shared(key, make),
      openSpareBrowser: () => resources.openSpareBrowser(setup),
    };

    const user = options.user ?? {};
    const rewriteJournal: Parts['rewriteJournal'] = (change) => journal.rewrite(change);
    const parts: Parts = {
      ...environment,
      settings,
      customParts,
      prompts,
      models,
      user,
      operator,
      rewriteJournal,
      run,
    };

    // The caller's own extensions are for its runs, and not for a client's calls.
    const added = run ? [...(options.hooks?.extensions ?? []), ...extensions] : [];
    const made = await Promise.all([...FACTORIES, ...added].map((factory) => factory.create?.(parts)));
    if (run) operator.use(evidence, { actions: [done, fail] });
    operator.use(redaction.hooks(parts), ...made.filter((extension) => extension !== undefined));
    return parts;
  }
}
