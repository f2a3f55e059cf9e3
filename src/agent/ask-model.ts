import { abortable } from '../core/abortable.ts';
import type { Constraint, ModelReply } from '../core/model.ts';
import type { Prompts } from '../prompts/prompts.ts';
import type { ModelAccess } from './run-context.ts';

export type Chat = ReturnType<Prompts['renderChat']>;

/** Every model call passes here, so each is journalled and paid for, whether or not its reply is of use. */
export async function askModel(
  access: ModelAccess,
  role: string,
  chat: Chat,
  constraint?: Constraint,
): Promise<ModelReply> {
  const { meter, emit, signal, censor } = access;
  meter.checkSpending();
  const model = await access.modelFor(role);
  emit({ type: 'asked', role, ...chat });
  const began = performance.now();
  const messages = censor?.scrub(chat.messages) ?? chat.messages;
  const reply = await abortable(model.generate({ messages, constraint, signal }), signal);
  meter.spend(reply.usage);
  const text = censor?.redact(reply.text) ?? reply.text;
  emit({ type: 'replied', role, text, usage: reply.usage, ms: performance.now() - began });
  return reply;
}
