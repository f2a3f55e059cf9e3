import { escapeTags, type Message, mapText, message } from '../../core/message.ts';
import { dayOf, type Memo } from './memory.ts';

/** Entries as a model is told of them. All but the user's own are marked as data from their site. */
export function tell(memos: Memo[]): Message[] {
  const views = memos.map(({ id, kind, text, created, data }) => ({
    number: id,
    kind,
    text,
    advice: data.advice ?? data.calls?.join('; '),
    success: data.success,
    trusted: data.source === 'user',
    site: data.site,
    date: dayOf(created),
  }));
  return views.length > 0 ? [message('memory/entries', { entries: mapText(views, escapeTags) })] : [];
}
