import { messagesOf } from '../common/messages.ts';

export const { fault, effect } = messagesOf('browser', {
  frozen: 'timeout',
  'no-answer': 'timeout',
  unreadable: 'raced',
});

export const unreadable = (error: Error) => fault('unreadable', { reason: error.message.split('\n')[0] });

/** A native dialog has stopped the page, so the command under way will not be answered. */
export class DialogOpened extends Error {}
