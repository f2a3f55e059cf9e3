import type { Entry, Outcome, Progress, Selection } from '../../src/server/panel/protocol.ts';

/** One task of the conversation. It is running until it has an outcome. */
export interface Turn {
  id: string;
  task: string;
  /** The user does the job, and Errand writes it down. */
  isRecording?: boolean;
  /** The title of the tab that it began in. */
  page?: string | undefined;
  selection?: Selection | undefined;
  entries: Entry[];
  /** What the user has said that the agent has not read yet, or had not by the end. */
  unread?: string[];
  progress?: Progress | undefined;
  outcome?: Outcome;
}

export interface Conversation {
  id: string;
  turns: Turn[];
}

export interface Pairing {
  port: number;
  key: string;
}

/** What outlasts the panel and the service worker. The worker writes the conversation, and every panel shows it. */
export interface Stored {
  pairing?: Pairing;
  conversation?: Conversation;
  profile?: string;
}

const VERSION = 1;

export async function load(): Promise<Stored> {
  const { version, ...stored } = await chrome.storage.local.get();
  return version === VERSION ? stored : {};
}

export const store = (change: Stored): Promise<void> => chrome.storage.local.set({ version: VERSION, ...change });

/** What a panel asks of the service worker. */
export type Request =
  /** It starts a task, or steers the one that runs. */
  | { type: 'say'; text: string; windowId: number; profile: string | undefined; isRecording?: boolean }
  | { type: 'answer'; question: number; answer: string | boolean }
  | { type: 'stop' }
  | { type: 'clear' };
