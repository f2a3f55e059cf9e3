import { useEffect, useRef, useState } from 'preact/hooks';
import type { ShownChat } from '../../../src/server/show-chat.ts';
import { counted } from '../../shared/format.ts';
import { Choice } from './field.tsx';
import { layerName } from './layer-name.ts';

type Part = ShownChat[number]['parts'][number];

const HUES = [220, 145, 35, 300, 185, 0, 85, 260];

const nameOf = ({ prompt, file }: Part): string => prompt ?? file.split(/[\\/]/).at(-1) ?? '';

/** The many small files of one folder share a colour. */
const groupOf = (part: Part): string => nameOf(part).replace(/\/.*/, '/');

interface Props {
  chat: ShownChat;
  /** The file to mark at first. */
  file?: string;
  editLink(prompt: string): string;
}

/** A request exactly as a model gets it, coloured by the file that each part came from. */
export function Chat({ chat, file = '', editLink }: Props) {
  const [marked, setMarked] = useState(file);
  const root = useRef<HTMLDivElement>(null);
  const parts = chat.flatMap((message) => message.parts).filter(({ text }) => text.trim());
  const files = new Map(parts.map((part) => [part.file, part]));
  const sizes = new Map<string, number>();
  for (const part of parts) sizes.set(groupOf(part), (sizes.get(groupOf(part)) ?? 0) + part.text.length);
  const hues = new Map([...sizes.keys()].map((group, index) => [group, { '--hue': HUES[index % HUES.length] }]));
  const chosen = files.get(marked);
  const reveal = () => {
    const [panel, first] = [root.current?.closest('[role=tabpanel]'), root.current?.querySelector('.marked')];
    if (!panel || !first) return;
    const below = first.getBoundingClientRect().top - panel.getBoundingClientRect().top;
    if (below < 0 || below > panel.clientHeight * 0.7) panel.scrollTop += below - panel.clientHeight / 3;
  };
  useEffect(reveal, []);
  const choose = (value: string) => {
    setMarked(value);
    requestAnimationFrame(reveal);
  };
  // The mouse's way to do what the list of files does.
  const pointing = { onClick: ({ target }: MouseEvent) => setMarked((target as HTMLElement).dataset.file ?? '') };
  const options = [...files].map(
    ([path, part]) => [path, nameOf(part) + (part.layer ? ` (${layerName(part.layer)})` : '')] as const,
  );
  return (
    <div class="chat stack" ref={root}>
      <div class="row sources">
        <Choice
          inline
          label="Source"
          options={[['', counted(files.size, 'file')], ...options]}
          value={chosen ? marked : ''}
          onChange={choose}
        />
        {chosen?.prompt && marked !== file && (
          <a class="button" href={editLink(chosen.prompt)}>
            Edit {chosen.prompt}
          </a>
        )}
      </div>
      <ul class="legend" aria-label="Characters by source">
        {[...sizes].map(([group, size]) => (
          <li key={group} class="tint" style={hues.get(group)}>
            {group} <small>{size.toLocaleString('en')}</small>
          </li>
        ))}
      </ul>
      {chat.map((message, index) => (
        <div key={index} class="message">
          <p class="caption">{message.role}</p>
          <pre {...pointing}>
            {message.parts.map((part, place) => {
              if (!part.text.trim()) return part.text;
              const kind = chosen ? (part.file === marked ? 'tint marked' : undefined) : 'tint';
              return (
                <span
                  key={place}
                  class={kind}
                  style={hues.get(groupOf(part))}
                  title={nameOf(part)}
                  data-file={part.file}
                >
                  {part.text}
                </span>
              );
            })}
          </pre>
        </div>
      ))}
    </div>
  );
}
