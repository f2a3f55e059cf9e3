import { ImageRefused } from '../core/errors.ts';
import { mapText } from '../core/message.ts';
import type { Constraint, Image, ModelReply, ModelWait } from '../core/model.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { abortable } from '../util/abortable.ts';
import { wellFormed } from '../util/well-formed.ts';
import type { ModelAccess } from './run-context.ts';

export type Chat = ReturnType<Prompts['renderChat']> & { image?: Image | undefined; ms?: number };

/** Puts a question that may have a picture, and puts it anew if the model turns out to take none. */
export const withoutRefusedImage = <Result>(ask: () => Promise<Result>): Promise<Result> =>
  ask().catch((error) => (error instanceof ImageRefused ? ask() : Promise.reject(error)));

/** Every model call passes here, so each is journalled and paid for, whether or not its reply is of use. */
export async function askModel(
  access: ModelAccess,
  role: string,
  { image, request, ...chat }: Chat,
  constraint?: Constraint,
): Promise<ModelReply> {
  const { meter, emit, signal, redaction } = access;
  meter.checkSpending();
  const model = await access.modelFor(role);
  emit({ type: 'asked', role, ...chat, ...(image && { picture: { width: image.width, height: image.height } }) });
  const began = performance.now();
  const messages = redaction?.scrub(chat.messages) ?? chat.messages;
  access.keepRequest?.(role, messages, redaction?.scrub({ request, constraint }) ?? { request, constraint });
  const onWait = (wait: ModelWait) => emit({ type: 'waiting', role, ...wait });
  const asked = { messages: mapText(messages, wellFormed), ...(image && { image }), constraint, signal, onWait };
  const reply = await abortable(model.generate(asked), signal);
  meter.spend(reply.usage);
  const text = redaction?.redact(reply.text) ?? reply.text;
  emit({ type: 'replied', role, text, usage: reply.usage, ms: performance.now() - began });
  return reply;
}
