import type { SettingValues } from '../config/catalog.ts';
import type { Environment } from '../config/environment.ts';
import type { Configuration } from '../config/load-configuration.ts';
import { findPlaces } from '../config/places.ts';
import { ErrandError } from '../core/errors.ts';
import { isSdkModel, type Model, type ModelChoice, modelName } from '../core/model.ts';
import { SILENT } from '../core/reporter.ts';
import type { SettingGroup } from '../core/setting.ts';
import type { Surface, SurfaceProvider } from '../core/surface.ts';
import type { CustomParts } from '../extensions/common/custom-parts.ts';
import { secretsRedactor } from '../extensions/secrets/extension.ts';
import { isEmbedded, keyHint, providerOf } from '../models/model-spec.ts';
import { checkCustomParts } from './check-custom-parts.ts';
import { experimentSettings } from './experiment-settings.ts';
import type { ErrandOptions, RunOptions } from './options.ts';
import { Pool } from './pool.ts';
import { CATALOG, loadSettings, SETTING_GROUPS, type Settings } from './settings.ts';
import { openSurfaces } from './several-surfaces.ts';
import { SURFACES, surfaceNames } from './surfaces.ts';

/** A run's options, and the configuration that they come to. */
export interface Setup extends Configuration<Settings> {
  /** Whether the user chose a model, rather than getting the default. */
  modelChosen: boolean;
  /** Gives the way to take secrets out of text that is stored outside any run. */
  openRedactor(): Promise<(text: string) => string>;
  options: RunOptions;
  customParts: CustomParts;
  environment: Environment;
  /** In a fallback model's setup: that of the model which it takes over from. */
  first?: Setup;
}

const groupOf = (settings: Settings, group: SettingGroup): unknown[] =>
  Object.keys(SETTING_GROUPS[group]).map((key) =>
    /^(model$|fallback)/.test(key) ? null : settings[key as keyof Settings],
  );

/** A name is already among the settings, where an experiment may have changed it. */
const objectOf = (model?: ModelChoice) => (typeof model === 'object' ? model : undefined);

const ownChoice = ({ settings, options }: Setup, role: string): ModelChoice | undefined =>
  objectOf(options.modelFor?.[role]) ?? settings.modelFor[role];

const mainChoice = ({ settings, options }: Setup): ModelChoice => objectOf(options.model) ?? settings.model;

function requirePrice({ settings: { maxCost, model: main }, first }: Setup, { name, priced }: Model): void {
  if (maxCost === undefined || priced !== false) return;
  const takesPrice = name === main && (!first || isEmbedded(first.settings.model));
  const advice = takesPrice ? 'Give it with --price.' : 'Use another model there, or limit the run with --max-tokens.';
  throw new ErrandError('input', `--max-cost cannot be kept, as the price of ${name} is unknown. ${advice}`);
}

const pathOf = (schema: unknown): unknown => (typeof schema === 'object' ? undefined : schema);

/** What runs share: browsers and models, each started once and on first use. */
export class Resources {
  readonly environment: Environment;
  /** Aborts when the resources are closed. */
  readonly closed: AbortSignal;
  private readonly closing = new AbortController();
  private readonly providers = new Pool<SurfaceProvider>();
  private readonly models = new Pool<Model>();
  /** Two AI SDK models of one name may differ in their address or key. */
  private readonly sdkModelKeys = new WeakMap<object, number>();
  private sdkModelCount = 0;
  private readonly others = new Pool<{ close(): Promise<void> }>();

  constructor({ env = process.env, cwd, home, reporter = SILENT }: ErrandOptions) {
    const told = new Set<string>();
    const notice = (text: string) => {
      if (!told.has(text)) reporter.notice(text);
      told.add(text);
    };
    const progress = reporter.progress.bind(reporter);
    this.environment = {
      env,
      catalog: CATALOG,
      places: findPlaces(env, cwd, home),
      reporter: { notice, progress, confirm: reporter.confirm?.bind(reporter) },
    };
    this.closed = this.closing.signal;
  }

  /** `fixed` are settings that not even an experiment changes. */
  configure(options: ErrandOptions, fixed?: SettingValues): Setup {
    const { signal, onEvent, user, clock, home, cwd, env, reporter, model, modelFor, ...rest } = options;
    const { hooks: _hooks, page: _page, actions: _actions, roles: _roles, schema, rowSchema, ...given } = rest;
    const ownModel = typeof model === 'object';
    const roles = modelFor && Object.fromEntries(Object.entries(modelFor).map(([role, own]) => [role, modelName(own)]));
    const values = {
      ...given,
      model: model && modelName(model),
      fallbackModel: given.fallbackModel && modelName(given.fallbackModel),
      modelFor: roles,
      schema: pathOf(schema),
      rowSchema: pathOf(rowSchema),
    };
    const usual = loadSettings(values, this.environment, ownModel);
    const variant = experimentSettings(usual.settings, this.environment.places.home, ownModel);
    const configuration =
      variant || fixed ? loadSettings({ ...values, ...variant, ...fixed }, this.environment, ownModel) : usual;
    const customParts = checkCustomParts(options, Object.keys(configuration.settings.modelFor));
    const { environment } = this;
    const modelChosen = ownModel || configuration.explicit.includes('model');
    const openRedactor = () => secretsRedactor(configuration.settings, environment);
    return { ...configuration, options, customParts, environment, modelChosen, openRedactor };
  }

  async openSurface({ settings, options }: Setup): Promise<Surface> {
    this.closed.throwIfAborted();
    if (options.hooks?.openSurface) return options.hooks.openSurface(settings);
    if (options.page) {
      const { openPage } = await import('../surfaces/browser/playwright/open-page.ts');
      return openPage(options.page, settings, this.environment.places.home);
    }
    const signIn = options.hooks?.signIn;
    const own = signIn ? { ...settings, as: undefined } : settings;
    const surface = await openSurfaces(surfaceNames(own), async (name, ids) =>
      (await this.providerOf(name, own)).open(ids),
    );
    try {
      if (options.hooks?.isUnattended && !settings.keepAlive)
        await surface.watchSends?.({ forbidsResends: true, left() {}, talked() {} });
      if (signIn) await surface.restoreState?.(signIn);
      return surface;
    } catch (error) {
      await surface.close();
      throw error;
    }
  }

  async warmUp({ settings }: Setup): Promise<void> {
    if (settings.surface === 'browser') (await this.providerOf('browser', settings)).warmUp?.();
  }

  private providerOf(name: string, settings: Settings): Promise<SurfaceProvider> {
    const kind = SURFACES[name];
    if (!kind) throw new ErrandError('input', `There is no surface "${name}".`);
    const { places, reporter, env } = this.environment;
    return this.providers.get([kind.group, groupOf(settings, kind.group), kind.borrows && settings[kind.borrows]], () =>
      kind.provider(settings, { home: places.home, cache: places.cache, reporter, env }),
    );
  }

  /** Never in the user's own browser, where a new tab would come to the front. */
  openSpareBrowser(setup: Setup): Promise<Surface> {
    const settings = { ...setup.settings, surface: 'browser', cdp: undefined };
    return this.openSurface({
      ...setup,
      settings,
      options: { ...setup.options, page: undefined, hooks: { signIn: setup.options.hooks?.signIn } },
    });
  }

  shared<Item extends { close(): Promise<void> }>(key: unknown, make: () => Promise<Item>): Promise<Item> {
    this.closed.throwIfAborted();
    return this.others.get(key, make) as Promise<Item>;
  }

  async modelFor(setup: Setup, role: string): Promise<Model> {
    const own = ownChoice(setup, role);
    // A role's own model stays, at the address that it had.
    if (setup.first && own) return this.modelFor(setup.first, role);
    const acting = ['executor', 'grounding'].includes(role) ? ownChoice(setup, 'agent') : undefined;
    const chosen = own ?? acting ?? mainChoice(setup);
    const model = await this.openChoice(setup, chosen);
    requirePrice(setup, model.opened);
    return model.wrap();
  }

  /** Refuses `--max-cost` before anything is paid, if any model that a run may ask has no price. */
  async checkPrices(setup: Setup): Promise<void> {
    const { maxCost, modelFor } = setup.settings;
    if (maxCost === undefined) return;
    const roles = setup.first ? [] : Object.keys(modelFor);
    for (const chosen of [mainChoice(setup), ...roles.flatMap((role) => ownChoice(setup, role) ?? [])]) {
      if (isEmbedded(modelName(chosen))) continue;
      // Any other fault is told when the model is needed, and may then be met by a fallback.
      const model = await this.openChoice(setup, chosen).catch(() => undefined);
      if (model) requirePrice(setup, model.opened);
    }
  }

  private async openChoice({ settings, options, modelChosen }: Setup, chosen: ModelChoice) {
    if (typeof chosen === 'object' && !isSdkModel(chosen)) return { opened: chosen, wrap: () => chosen };
    const name = modelName(chosen);
    if (isSdkModel(chosen) && !this.sdkModelKeys.has(chosen)) this.sdkModelKeys.set(chosen, this.sdkModelCount++);
    const key = isSdkModel(chosen) ? this.sdkModelKeys.get(chosen) : name;
    const { places, reporter, env } = this.environment;
    const hint = modelChosen || settings.fallbackModel ? undefined : keyHint(env);
    if (hint) reporter.notice(hint);
    // Another provider's key must not go to the address that was given for the main model, nor that server's key elsewhere.
    const sameProvider = providerOf(name) === providerOf(settings.model);
    const baseUrl = sameProvider || name.startsWith('compatible:') ? settings.baseUrl : undefined;
    const apiKey = baseUrl === settings.baseUrl ? settings.apiKey : undefined;
    const own = { ...settings, baseUrl, apiKey, price: name === settings.model ? settings.price : undefined };
    const opened = await this.models.get([key, groupOf(own, 'Model')], async () => {
      const { openModel } = await import('../models/open-model.ts');
      return openModel(chosen, own, { cache: places.cache, env, reporter, signal: this.closed });
    });
    return { opened, wrap: () => options.hooks?.wrapModel?.(opened, name, own) ?? opened };
  }

  /** Interrupts all work, and refuses more. */
  stop(): void {
    this.closing.abort(new ErrandError('input', 'This Errand has been closed. Make another with createErrand().'));
  }

  async close(): Promise<void> {
    this.stop();
    await Promise.all([this.providers.close(), this.models.close(), this.others.close()]);
  }
}
