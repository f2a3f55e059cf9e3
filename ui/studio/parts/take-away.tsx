import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Notice } from '../../shared/feedback.tsx';
import { Icon } from '../../shared/icon.tsx';
import { useAction } from '../../shared/use-action.ts';

const ADDRESS_KEPT_MS = 60_000;
const COPIED_MS = 2000;

export function addressOf(blob: Blob): string {
  const address = URL.createObjectURL(blob);
  setTimeout(() => URL.revokeObjectURL(address), ADDRESS_KEPT_MS);
  return address;
}

interface SaveProps {
  file: string;
  /** A link cannot send the token, so the content is fetched. */
  load(): Promise<{ blob(): Promise<Blob> }>;
  label?: string;
  children: ComponentChildren;
}

export function SaveButton({ file, load, label, children }: SaveProps) {
  const { error, attempt } = useAction();
  const save = async () => {
    const href = addressOf(await (await load()).blob());
    Object.assign(document.createElement('a'), { href, download: file }).click();
  };
  return (
    <>
      <button type="button" aria-label={label} onClick={() => attempt(save)}>
        {children}
      </button>
      <Notice>{error}</Notice>
    </>
  );
}

export function CopyButton({ text, children = 'Copy' }: { text: string; children?: ComponentChildren }) {
  const [copies, setCopies] = useState(0);
  const { error, attempt } = useAction();
  useEffect(() => {
    const timer = setTimeout(() => setCopies(0), COPIED_MS);
    return () => clearTimeout(timer);
  }, [copies]);
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopies(copies + 1));
  return (
    <>
      <button type="button" aria-live="polite" onClick={() => attempt(copy)}>
        {copies > 0 ? 'Copied' : children}
      </button>
      <Notice>{error && 'The browser does not allow copying here. Select the text instead.'}</Notice>
    </>
  );
}

const FORMATS = { csv: 'CSV', xlsx: 'Excel', json: 'JSON' };

type Format = keyof typeof FORMATS;

export const SaveTable = ({ name, load }: { name: string; load(format: Format): Promise<Response> }) => (
  <>
    {Object.entries(FORMATS).map(([format, title]) => (
      <SaveButton
        key={format}
        file={`${name}.${format}`}
        label={`Download as ${title}`}
        load={() => load(format as Format)}
      >
        <Icon name="download" /> {title}
      </SaveButton>
    ))}
  </>
);
