import { type Action, descriptionOf, signatureOf } from '../core/action.ts';
import { escapeTags, type Message, mapText, message } from '../core/message.ts';
import { printScreen } from '../core/print-screen.ts';
import type { Screen } from '../core/screen.ts';
import type { History } from './history.ts';
import type { StepNotation } from './notation.ts';
import type { AgentSettings } from './settings.ts';

const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'macOS', win32: 'Windows', linux: 'Linux' };

export const SYSTEM_NAME = SYSTEMS[process.platform] ?? process.platform;

/** The parts of a step's prompt that give way when the window is full. */
interface Shrinkable {
  earlier: Message[];
  recall: Message[];
  cards: Message[];
  readout: (Message | string)[];
  screen: Screen;
  /** The names of the parts that have been shortened. */
  cut: string[];
}

export interface StepFacts extends Shrinkable {
  task: string;
  surface: string;
  settings: AgentSettings;
  /** Whether an action is Python. By default, it is under the strategy `code`. */
  python?: boolean;
  actions: Pick<Action, 'name' | 'args'>[];
  rules: Message;
  briefing: Message[];
  context: Message[];
  history: Pick<History, 'views' | 'summary' | 'folded' | 'steering'> & Partial<Pick<History, 'start'>>;
  notation?: StepNotation | undefined;
  now: Date;
  stepsLeft: number;
}

/** Local time, as in `Fri 2026-03-06 09:05`. `Intl` would take longer than the rest of the request's variables. */
export function printClock(now: Date): string {
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  return `${now.toDateString().slice(0, 3)} ${local.slice(0, 10)} ${local.slice(11, 16)}`;
}

/** The user's words keep their closing tags, as no tag encloses them, but must not form a chat-template token. */
export const userText = (text: string): string => text.replace(/<([|｜])/g, '<\\$1');

/** The variables of the prompt `request`. */
export function stepRequest(facts: StepFacts): Message {
  const { settings, history, screen, notation, now } = facts;
  return message('request', {
    task: userText(facts.task),
    surface: facts.surface,
    os: SYSTEM_NAME,
    actions: facts.actions.map((action) => ({
      name: action.name,
      signature: signatureOf(action),
      description: descriptionOf(action),
    })),
    calls: facts.actions.map((action) => action.name),
    max_calls: settings.maxCalls,
    python: facts.python ?? settings.strategy === 'code',
    rules: facts.rules,
    note: settings.note && userText(settings.note),
    language: settings.language,
    earlier: mapText(facts.earlier, escapeTags),
    briefing: facts.briefing,
    summary: history.summary,
    folded: history.folded - (history.start ?? 0),
    history: history.views,
    steering: history.steering,
    cards: facts.cards,
    recall: facts.recall,
    context: facts.context,
    readout: facts.readout,
    screen: notation?.print(screen) ?? printScreen(screen),
    excerpt: '',
    ...notation?.vars,
    cut: facts.cut,
    now: printClock(now),
    steps_left: facts.stepsLeft,
  });
}
