import type { ReplyOf } from '../../shared/api.ts';
import { Notice } from '../../shared/feedback.tsx';
import { plainWords } from '../../shared/plain-words.ts';
import { useLoad } from '../use-load.ts';

function inWords({ name, place, host, needsDownload }: ReplyOf<'GET /model'>): string {
  if (place === 'embedded') {
    const download = needsDownload ? ' The first run downloads it, which may be several gigabytes.' : '';
    return `The model is ${name}. It runs on this machine, with no key and no cost.${download} It does short tasks in English, such as a question or a change to one record, and may give up on a site that is new to it.`;
  }
  if (place === 'here')
    return `The model is ${name}, from the model server at ${host} on this machine, which is sent the task and each screen.`;
  return `The model is ${name}. The task and each screen are sent to ${host ?? 'its provider'}, which may charge for them. Hosted models are the choice for long tasks.`;
}

/** Which model a run gets, where it runs and what to expect of it. */
export function ModelNote({ model }: { model: string | undefined }) {
  const { data, stale } = useLoad('GET /model', { model }, { afterMs: 300 });
  return (
    <div class="model-note" aria-busy={stale}>
      {data?.fault ? <Notice tone="warn">{plainWords(data.fault)}</Notice> : <small>{data && inWords(data)}</small>}
    </div>
  );
}
