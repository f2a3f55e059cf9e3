import type { ComponentProps } from 'preact';
import { Field } from './field.tsx';

const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.@-]{0,63}$/u;
const ADVICE = 'Use up to 64 letters, digits, dots and hyphens, with no spaces, and start with a letter or a digit.';

/** The name of something that is stored in a file of that name. */
export const NameField = ({
  onInput,
  ...rest
}: { label: string; onInput?(name: string): void } & Pick<
  ComponentProps<'input'>,
  'placeholder' | 'value' | 'autofocus'
>) => (
  <Field
    {...rest}
    name="name"
    required
    onInput={({ currentTarget }: { currentTarget: HTMLInputElement }) => {
      currentTarget.setCustomValidity(NAME.test(currentTarget.value.trim()) ? '' : ADVICE);
      onInput?.(currentTarget.value);
    }}
  />
);
