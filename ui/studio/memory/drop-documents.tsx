import { useRef, useState } from 'preact/hooks';
import { messageOf } from '../../shared/api.ts';
import { Busy, Notice } from '../../shared/feedback.tsx';
import { api } from '../session.ts';

const MAX_MEGABYTES = 50;

type Outcome = { added: string } | { fault: string };

async function send(set: string, file: File): Promise<Outcome> {
  const { name, size } = file;
  if (size > MAX_MEGABYTES * 1e6) return { fault: `${name} is over the limit of ${MAX_MEGABYTES} MB. Split it.` };
  // A folder arrives as a file that cannot be read.
  const bytes = await file.arrayBuffer().catch(() => undefined);
  if (!bytes) return { fault: `${name} could not be read. If it is a folder, drop the files that are in it.` };
  const put = (replaces?: string) =>
    api.upload('POST /knowledge/documents', { set, name, replaces }, new Blob([bytes]));
  try {
    let reply = await put();
    if (reply.outcome === 'taken' && confirm(`This set has another document named ${name}. Replace it?`)) {
      reply = await put(reply.version);
    }
    if (reply.outcome === 'taken') return { fault: `${name} was not added: the set has another of that name.` };
    return { added: reply.outcome === 'read' ? `Added ${name}.` : `${name} was there already.` };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}

export function DropDocuments({ set, onAdded }: { set: string; onAdded(): void }) {
  const [isOver, setOver] = useState(false);
  const [waiting, setWaiting] = useState<File[]>([]);
  const [outcomes, setOutcomes] = useState<Outcome[]>([]);
  const queue = useRef(Promise.resolve());
  const picker = useRef<HTMLInputElement>(null);
  const take = (files: File[]) => {
    if (waiting.length === 0) setOutcomes([]);
    setWaiting((all) => [...all, ...files]);
    for (const file of files) {
      queue.current = queue.current.then(async () => {
        const outcome = await send(set, file);
        setOutcomes((all) => [...all, outcome]);
        setWaiting((all) => all.slice(1));
        onAdded();
      });
    }
  };
  const dropping = {
    onDragOver(event: DragEvent) {
      event.preventDefault();
      setOver(true);
    },
    onDragLeave: () => setOver(false),
    onDrop(event: DragEvent) {
      event.preventDefault();
      setOver(false);
      take([...(event.dataTransfer?.files ?? [])]);
    },
  };
  return (
    <>
      <div class={isOver ? 'drop-documents over' : 'drop-documents'} {...dropping}>
        <b>Drop documents here</b>
        <button type="button" onClick={() => picker.current?.click()}>
          Choose files
        </button>
        <small>PDF, Word, Excel, PowerPoint, Markdown, text, HTML, CSV or JSON, up to {MAX_MEGABYTES} MB each</small>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ currentTarget }) => {
            take([...(currentTarget.files ?? [])]);
            currentTarget.value = '';
          }}
        />
      </div>
      {waiting[0] && (
        <Busy>
          {`Reading ${waiting[0].name}${waiting.length > 1 ? `, and then ${waiting.length - 1} more` : ''}. `}
          The first time, this fetches the model that searches by meaning.
        </Busy>
      )}
      <Notice tone="good">{outcomes.flatMap((one) => ('added' in one ? one.added : [])).join('\n')}</Notice>
      <Notice>{outcomes.flatMap((one) => ('fault' in one ? one.fault : [])).join('\n')}</Notice>
    </>
  );
}
