import { messagesOf } from '../common/messages.ts';

export const { fault, effect } = messagesOf('android');
