import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Notice } from '../../shared/feedback.tsx';
import { useAction } from '../../shared/use-action.ts';
import { textOf } from './field.tsx';
import { NameField } from './name-field.tsx';

interface Props {
  label: string;
  placeholder: string;
  /** The words on the button. */
  action: string;
  onName(name: string): Promise<unknown>;
  onClose(): void;
  children?: ComponentChildren;
}

/** A small form that takes the focus, and gives it back when it closes. */
export function AskName({ label, placeholder, action, onName, onClose, children }: Props) {
  const { busy, error, submit } = useAction();
  const form = useRef<HTMLFormElement>(null);
  const [opener] = useState(document.activeElement as HTMLElement | null);
  // At once, or the first keys would go to the button that opened it.
  useLayoutEffect(() => {
    form.current?.querySelector('input')?.focus();
    return () => opener?.focus();
  }, []);
  return (
    <form
      class="card stack"
      ref={form}
      aria-label={label}
      onSubmit={submit((event) => onName(textOf(event, 'name')).then(onClose))}
      onKeyDown={({ key }) => key === 'Escape' && onClose()}
    >
      <div class="row end">
        <NameField label={label} placeholder={placeholder} />
        <button type="submit" class="primary" disabled={busy}>
          {action}
        </button>
        <button type="button" onClick={onClose}>
          Cancel
        </button>
      </div>
      {children && <small>{children}</small>}
      <Notice>{error}</Notice>
    </form>
  );
}
