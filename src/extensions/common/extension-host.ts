import type { Extension } from '../../agent/extension.ts';
import type { Operator } from '../../agent/operator.ts';
import type { ModelAccess, RunContext } from '../../agent/run-context.ts';
import type { AgentSettings } from '../../agent/settings.ts';
import type { Environment } from '../../config/environment.ts';
import type { Action } from '../../core/action.ts';
import type { RunEvent } from '../../core/events.ts';
import type { Message } from '../../core/message.ts';
import type { RoleBinder } from '../../core/role.ts';
import type { SettingGroup, SettingsOf } from '../../core/setting.ts';
import type { Surface } from '../../core/surface.ts';
import type { modelSettings } from '../../models/settings.ts';
import type { Prompts } from '../../prompts/prompts.ts';
import type { pythonSettings } from '../../sandbox/settings.ts';
import type { browserSettings } from '../../surfaces/browser/settings.ts';
import type { CustomParts } from './custom-parts.ts';
import type { SharedSettings } from './settings.ts';

/** The settings that every extension may read. */
export type CommonSettings = AgentSettings &
  SharedSettings &
  SettingsOf<typeof modelSettings & typeof pythonSettings & typeof browserSettings>;

/** The person behind a run. Where a function is absent, there is nobody to ask. */
export interface User {
  /** Resolves to the answer, or to undefined if none will come. */
  ask?(question: string, signal: AbortSignal): Promise<string | undefined>;
  confirm?(question: string, signal: AbortSignal): Promise<boolean>;
}

/** A run as extensions get it. */
export interface HostedRun extends RunContext {
  id: string;
  /** The run's own folder, beside its journal. */
  folder: string;
  /** The events of the run that this one goes on from, if any. */
  past: readonly RunEvent[];
  /** Its calls come from a script, so no model is loaded until one is asked something. */
  scripted: boolean;
  role: RoleBinder;

  /** Makes a costly thing once for all the runs that give this key. It is closed when the Errand is. */
  shared<Item extends { close(): Promise<void> }>(key: unknown, make: () => Promise<Item>): Promise<Item>;
  /** A browser context that the agent does not see, whatever its own surface is. The caller closes it. */
  openSpareBrowser(): Promise<Surface>;
}

/** What an extension is made from. All of it is ready for use. `Own` are the settings that it reads beside the common ones. */
export interface ExtensionHost<Own = unknown> extends Environment {
  settings: CommonSettings & Own;
  customParts: CustomParts;
  operator: Operator;
  prompts: Prompts;
  /** For asking a model, which a client's call may do too. */
  models: ModelAccess;
  user: User;
  /** Changes the text of all that has been journalled so far. */
  rewriteJournal(change: (text: string) => string): void;
  /** Absent when the calls come from a client, as through the MCP tool `act`. */
  run: HostedRun | undefined;
}

export type RunExtensionHost<Own = unknown> = ExtensionHost<Own> & { run: HostedRun };

export interface Offer {
  actions: Pick<Action, 'name' | 'args'>[];
  /** A client can call the actions too, with no run; or only a client can. */
  forClients?: boolean | 'only';
  /** What a caller must know to use them. */
  briefing?: Message;
}

/** Its members are internal, so that the published types, which are made from the list of extensions, hold only settings. */
export interface ExtensionFactory<Own = unknown> {
  /** @internal Every action that it can add, so that prompts can be checked and documented without making it. */
  actions?: Pick<Action, 'name' | 'args'>[];
  /** @internal What it offers here, told without making it. By default: all its actions, and only within a run. */
  offer?: (settings: CommonSettings & Own, environment: Environment) => Offer;
  /** @internal Reads the files that its settings name, so that a bad one is refused before a browser or a model is loaded. */
  check?: (settings: CommonSettings & Own, customParts: CustomParts) => Promise<void>;
  /** @internal Gives undefined when the settings switch it off. */
  create?: (host: ExtensionHost<Own>) => Extension | undefined | Promise<Extension | undefined>;
}

/** An extension with the settings that it declares. `Reads` are the settings of others that it also goes by. */
export interface ExtensionDefinition<Shape = unknown, Reads = unknown>
  extends ExtensionFactory<SettingsOf<Shape> & Reads> {
  group?: SettingGroup;
  settings?: Shape;
}
