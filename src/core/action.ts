import { z } from 'zod';
import { type Message, message } from './message.ts';
import type { Control, Point, Screen } from './screen.ts';

/** `read` leaves the world as it is, `change` may alter it, and `leave` goes to another page or window. */
export type EffectClass = 'read' | 'change' | 'leave';

/**
 * What a call does on the screen. Guards ask this and never the call's name, so they cover a new call as soon as it
 * says which of these it is. Each kind names the arguments that such an action must have.
 */
export type Interaction =
  /** Works the control `id` in its usual way: presses a button, follows a link, ticks a box. */
  | 'activate'
  /** Works the control `id` in a way whose meaning is the app's own: a double click, a right click, a long press. */
  | 'gesture'
  /**
   * Puts the argument `text`, if it has one, into the field `id`, or else into whichever has the focus. A final line
   * break in the text presses Enter.
   */
  | 'enter-text'
  /** Selects `words` in the field `id`. */
  | 'select-text'
  /** Changes what the field `id` holds into something made from it, so that twice is not the same as once. */
  | 'edit-text'
  /** Chooses `option` in the control `id`. */
  | 'choose'
  /** Puts the file `path`, or each of a list, into the control `id`. */
  | 'attach-file'
  /** Sends `keys` to the control `id`, or else to whichever has the focus. */
  | 'send-keys'
  /** Drags the control `id` onto `to_id`. */
  | 'drag'
  /** Moves the view in `direction`. Where `id` is a slider, it may move that. */
  | 'scroll'
  /** Rests the pointer on the control `id`. */
  | 'hover'
  /** Goes to the address `url`. */
  | 'open-address'
  /** Brings another page, tab, window or app to the front, without naming an address. */
  | 'switch-view'
  /** Answers the open dialog: `accept`, and `text` if it asks for some. */
  | 'answer-dialog'
  /** Looks for `text` beyond the view, and scrolls to it. */
  | 'search'
  /** Tells what is there, and works no control. */
  | 'report'
  /** Puts `question` to the user, who may work the surface before answering. */
  | 'ask-user'
  /** Lets `seconds` pass. */
  | 'wait';

/** How a run ends by the agent's own word. */
export interface Ending {
  status: 'done' | 'failed' | 'needs_user';
  answer: string;
  /** @internal It failed because the model could not tell what to do, so a fallback model may take over. */
  unsure?: boolean;
  data?: unknown;
  /** The fields of a structured answer that were not found. */
  missing?: string[];
  /** @internal The lines that the answer was taken from, where whoever ends the run knows them. */
  seen?: { url: string; text: string }[];
}

/** The names of the nodes that only left the view during a call, or only came into it. */
export interface Drift {
  left: string[];
  entered: string[];
  hasScrolled: boolean;
}

/** What a call did that comparing the screens before and after it would not show. Often nothing. */
export interface Effect {
  /** Facts for the model: a value read back, a file saved, the matches of a search. */
  says?: Message[];
  /** Something changed out of sight, such as the clipboard or a download folder. */
  changed?: boolean;
  /** Another document, tab or window is in front now, so the ids in queued calls no longer apply. */
  navigated?: boolean;
  /** @internal The notices that appeared meanwhile. Those that no screen shows are told. */
  notices?: string[];
  /** @internal To be asked after the next look, and only if that lacks something. */
  drift?(): Promise<Drift>;
  ending?: Ending;
  /** JSON for code that made the call. */
  value?: unknown;
}

export interface ActionContext {
  /** The screen as it was last observed. */
  screen: Screen;
  signal: AbortSignal;
  /**
   * @internal Why another action has `type` fill a field. What holds a `secret` is never quoted, and an `edit` changes
   * only what differs, so that the rest keeps its formatting.
   */
  filling?: 'secret' | 'edit';
  /** @internal Puts placeholders where secrets stand. */
  redact?(text: string): string;
}

/** One thing an agent can do. Its description is the prompt file `actions/<name>`. */
export interface Action<Args extends z.ZodObject = z.ZodObject> {
  name: string;
  /** Stands in for that file, where the action is known only at run time. */
  description?: Message;
  /** The order of the keys is the order of the call's arguments. */
  args: Args;
  effect: EffectClass;
  /** The effect of one call, where that depends on what it is aimed at. A bound call has it in place of `effect`. */
  effectOf?(args: Record<string, unknown>, target: Control | undefined): EffectClass;
  /** Every action of a surface says this. One that works off the screen, such as a tool, does not. */
  does?: Interaction;
  /** It ends the run, so it waits until the model has seen what the calls before it did. */
  ends?: boolean;
  /** Calls queued behind it are dropped, as they were written without its result. */
  last?: boolean;
  /** What it gives does not depend on the screen, so after any other call it is worth making again. */
  offScreen?: boolean;
  /** Doing it twice does no harm, so it is tried again after a timeout. Every `read` action is. */
  repeatable?: boolean;
  /** An argument of any type may hold a `Numeral`, as the action knows best what type is meant. */
  takesNumerals?: boolean;
  /** Whether the action can be of use on this screen. It narrows the decoding grammar, and nothing else. */
  offered?(screen: Screen): boolean;
  /** Resolves once the surface has settled. Throws an `ActionError` if the call did not do what it says. */
  run(args: z.output<Args>, context: ActionContext): Promise<Effect>;
}

export const defineAction = <Args extends z.ZodObject>(action: Action<Args>): Action<Args> => action;

export type JsonSchema = Record<string, unknown>;

/** What an argument means beyond its type. */
export type ArgumentKind =
  | { kind: 'control'; fits(control: Control): boolean; orPoint?: boolean }
  | { kind: 'data'; schema: JsonSchema }
  | { kind: 'choice'; choices(screen: Screen, target: Control | undefined): (string | boolean)[] | undefined };

const kinds = new WeakMap<z.core.$ZodType, ArgumentKind>();

function mark<Schema extends z.ZodType>(schema: Schema, kind: ArgumentKind): Schema {
  kinds.set(schema, kind);
  return schema;
}

/** A control's id. A call may give `control(role, name, near?)` for it; the grammar offers the controls that fit. */
export const controlArgument = (fits: (control: Control) => boolean = () => true): z.ZodNumber =>
  mark(z.number().int().positive(), { kind: 'control', fits });

/** A control's id or, where a call gives `at(description)`, a point of the surface's screenshot. */
export const placeArgument = (fits: (control: Control) => boolean = () => true): z.ZodType<number | Point> =>
  mark(z.number().int().positive(), { kind: 'control', fits, orPoint: true });

/** Any text, but the grammar offers only `choices`, where those are known. `target` is the call's control. */
export const choiceArgument = (
  choices: (screen: Screen, target: Control | undefined) => string[] | undefined,
  text = z.string(),
): z.ZodString => mark(text, { kind: 'choice', choices });

/** A switch, which the grammar offers only for the controls that fit. */
export const switchArgument = (fits: (control: Control) => boolean): z.ZodBoolean =>
  mark(z.boolean(), { kind: 'choice', choices: (_, target) => (target && fits(target) ? [true] : []) });

/** Any value, which the action checks itself. The grammar follows `schema`, and lets any field be None. */
export const dataArgument = (schema: JsonSchema): z.ZodUnknown => mark(z.unknown(), { kind: 'data', schema });

export interface Parameter {
  name: string;
  optional: boolean;
  /** The schema inside any `optional` or `default`. */
  schema: z.core.$ZodType;
  meaning: ArgumentKind | undefined;
}

export function parametersOf(action: Pick<Action, 'args'>): Parameter[] {
  return Object.entries<z.core.$ZodType>(action.args.shape).map(([name, declared]) => {
    let schema = declared;
    while (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) schema = schema.unwrap();
    return { name, optional: schema !== declared, schema, meaning: kinds.get(schema) };
  });
}

const parameterLists = new WeakMap<z.ZodObject, string>();

/** For example `press(keys, id?)`. */
export function signatureOf(action: Pick<Action, 'name' | 'args'>): string {
  const list =
    parameterLists.get(action.args) ??
    parametersOf(action)
      .map(({ name, optional }) => (optional ? `${name}?` : name))
      .join(', ');
  parameterLists.set(action.args, list);
  return `${action.name}(${list})`;
}

export const descriptionOf = (action: Pick<Action, 'name' | 'description'>): Message =>
  action.description ?? message(`actions/${action.name}`);
