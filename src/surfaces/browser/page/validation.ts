import { focusedElement } from './dom.ts';

type Field = HTMLInputElement;

const refusals = new Map<Field, Event>();

export function watchValidation(root: Node): void {
  root.addEventListener('invalid', (event) => refusals.set(event.target as Field, event), true);
}

/** The field at which the browser has shown its bubble since this was last asked. It gives that field the focus. */
export function takeRefusedField(): Field | undefined {
  const field = focusedElement() as Field;
  const isRefused = refusals.get(field)?.defaultPrevented === false && field.validationMessage !== '';
  refusals.clear();
  return isRefused ? field : undefined;
}
