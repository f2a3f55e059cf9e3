import type { Environment } from '../../config/environment.ts';
import { escapeTags, type Message, mapText, message } from '../../core/message.ts';
import { shorten } from '../../util/text.ts';
import type { CommonSettings, HostedRun } from '../common/extension-host.ts';
import type { ToolSettings } from './settings.ts';

const MAX_SHOWN_CHARACTERS = 20_000;

/** What tools need, in a run or under `errand tools`. */
export interface ToolHost extends Environment, Pick<HostedRun, 'signal' | 'shared' | 'openSpareBrowser'> {
  settings: CommonSettings & ToolSettings;
  redact(text: string): string;
  /** Resolves once a call that may change something is allowed. `name` is matched against the words to confirm. */
  mayChange(name: string, call: string, signal: AbortSignal): Promise<void>;
}

/** A tool's output for the model. It is redacted before it is cut, as a part of a secret would not be recognised. */
export function shownOutput({ redact }: ToolHost, output: string, leftOut: string[] = []): Message {
  const text = redact(output);
  const cut = Math.max(0, text.length - MAX_SHOWN_CHARACTERS);
  return message('effects/tools/output', { text: shorten(text, MAX_SHOWN_CHARACTERS), cut, left_out: leftOut });
}

/** For text from outside that enters a prompt other than as a call's result. */
export const admitted = ({ redact }: ToolHost, said: Message): Message =>
  mapText(said, (text) => escapeTags(redact(text)));
