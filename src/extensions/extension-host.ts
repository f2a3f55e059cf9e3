import type { Extension } from '../agent/extension.ts';
import type { ModelAccess, RunContext } from '../agent/run-context.ts';
import type { Environment } from '../config/load-configuration.ts';
import type { Settings } from '../config/settings.ts';
import type { Action } from '../core/action.ts';
import type { RunEvent } from '../core/events.ts';
import type { Message } from '../core/message.ts';
import type { RoleBinder } from '../core/role.ts';
import type { Surface } from '../core/surface.ts';
import type { Prompts } from '../prompts/prompts.ts';
import type { CustomParts } from './custom/custom-parts.ts';

/** The person behind a run. Where a function is absent, there is nobody to ask. */
export interface User {
  /** Resolves to the answer, or to undefined if none will come. */
  ask?(question: string, signal: AbortSignal): Promise<string | undefined>;
  confirm?(question: string, signal: AbortSignal): Promise<boolean>;
}

/** What an extension is made from. */
export interface ExtensionHost extends Environment {
  settings: Settings;
  customParts: CustomParts;
  surface: Surface;
  prompts: Prompts;
  user: User;
  /** What the user has said of where the work lies: the task as given, and whether the first screen is their choice. */
  named?: { task: string; firstScreen: boolean };
  /** Changes the text of all that has been journalled so far. */
  rewriteJournal?(change: (text: string) => string): void;
  /** The models, where there is no run to ask through. */
  modelsByHand?(): ModelAccess;
  /** Absent when calls are made by hand, as through the MCP tool `act`. */
  run?: {
    id: string;
    /** The run's own folder, beside its journal. */
    folder: string;
    /** The events of the run that this one goes on from, if any. */
    past: readonly RunEvent[];
    /** Its calls come from a script, so no model is loaded until one is asked something. */
    scripted?: boolean;
    role: RoleBinder;
    signal: AbortSignal;
    /** Makes a costly thing once for all the runs that give this key. It is closed when the Errand is. */
    shared<Item extends { close(): Promise<void> }>(key: unknown, make: () => Promise<Item>): Promise<Item>;
    /** A browser context that the agent does not see, whatever its own surface is. The caller closes it. */
    openSpareBrowser(): Promise<Surface>;
    /** Not yet complete while extensions are being made: use it in their hooks. */
    context(): RunContext;
  };
}

export type RunExtensionHost = ExtensionHost & Required<Pick<ExtensionHost, 'run'>>;

export interface Offer {
  actions: Pick<Action, 'name' | 'args'>[];
  /** The actions can also be called with no run. */
  byHand?: boolean;
  /** What a caller must know to use them. */
  briefing?: Message;
}

export interface ExtensionDefinition {
  /** Every action that it can add, so that prompts can be checked and documented without making it. */
  actions?: Pick<Action, 'name' | 'args'>[];
  /** What it offers here, told without making it. By default: all its actions, and only within a run. */
  offer?(settings: Settings, environment: Environment): Offer;
  /** Undefined when the settings switch it off. */
  create(host: ExtensionHost): Extension | undefined | Promise<Extension | undefined>;
}
