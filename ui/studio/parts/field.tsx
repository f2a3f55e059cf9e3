import type { ComponentProps } from 'preact';
import { useId } from 'preact/hooks';

/** What a submitted form holds under a name, trimmed. */
export const textOf = ({ target }: Event, name: string): string =>
  String(new FormData(target as HTMLFormElement).get(name) ?? '').trim();

type FieldProps = { label: string; suggestions?: string[] } & ComponentProps<'input'>;

export function Field({ label, suggestions, ...input }: FieldProps) {
  const id = useId();
  const described = { id, list: suggestions && `${id}-list` };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input autocomplete="off" spellcheck={false} {...({ ...input, ...described } as ComponentProps<'input'>)} />
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      )}
    </div>
  );
}

interface ChoiceProps {
  label: string;
  /** Values, or values with their labels. */
  options: readonly (string | readonly [value: string, label: string])[];
  value: string;
  onChange(value: string): void;
  /** The label stands beside it, as in a toolbar. */
  inline?: boolean;
}

export function Choice({ label, options, value, onChange, inline }: ChoiceProps) {
  const id = useId();
  return (
    <div class={inline ? 'field inline' : 'field'}>
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map((option) => {
          const [key, text] = typeof option === 'string' ? [option, option] : option;
          return (
            <option key={key} value={key}>
              {text}
            </option>
          );
        })}
      </select>
    </div>
  );
}

export const Check = ({ label, name, on }: { label: string; name: string; on?: boolean }) => (
  <label class="check">
    <input type="checkbox" name={name} defaultChecked={on} />
    {label}
  </label>
);

/** A checkbox whose state is its caller's. */
export const Tick = ({
  label,
  on,
  onChange,
}: {
  label: string;
  on: boolean | 'mixed';
  onChange(on: boolean): void;
}) => (
  <label class="check">
    <input
      type="checkbox"
      checked={on === true}
      indeterminate={on === 'mixed'}
      onChange={(event) => onChange(event.currentTarget.checked)}
    />
    {label}
  </label>
);

export const Search = ({
  label,
  value = '',
  onInput,
}: {
  label: string;
  value?: string;
  onInput(text: string): void;
}) => (
  <input
    type="search"
    class="grow"
    aria-label={label}
    placeholder={label}
    value={value}
    onInput={(event) => onInput(event.currentTarget.value)}
  />
);
