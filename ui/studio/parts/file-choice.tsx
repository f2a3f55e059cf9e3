import { useState } from 'preact/hooks';

/** One file, chosen or dropped. */
export function FileChoice({ label, accept, take }: { label: string; accept: string; take(file: File): void }) {
  const [isOver, setOver] = useState(false);
  const hover = (on: boolean) => (event: DragEvent) => {
    event.preventDefault();
    setOver(on);
  };
  const give = (file: File | undefined) => file && take(file);
  return (
    <label
      class={isOver ? 'file-choice over' : 'file-choice'}
      onDragOver={hover(true)}
      onDragLeave={hover(false)}
      onDrop={(event) => {
        hover(false)(event);
        give(event.dataTransfer?.files[0]);
      }}
    >
      <b>{label}</b>
      <input
        aria-label={label}
        type="file"
        accept={accept}
        onChange={({ currentTarget }) => {
          give(currentTarget.files?.[0]);
          // So that the same file can be chosen again, once it has been mended.
          currentTarget.value = '';
        }}
      />
      <small>or drop it here</small>
    </label>
  );
}
