import { AUTHORS, FORM_REPORT, type FormReport, keepListening } from '../hooks/channel.ts';
import { ask } from './ask.ts';

let submitter: HTMLElement | null = null;

function onSubmit(event: SubmitEvent): void {
  submitter = event.submitter;
}

/** This event comes with every submission, `form.submit()` too, and before its request. */
function onFormData({ target: form }: Event): void {
  if (!(form instanceof HTMLFormElement)) return;
  const button = (submitter as HTMLButtonElement | null)?.form === form ? submitter : null;
  submitter = null;
  // A field named "action" hides the form's property of that name.
  const written = button?.getAttribute('formaction') ?? form.getAttribute('action');
  const action = written ? URL.parse(written, document.baseURI)?.href : document.URL;
  if (!action) return;
  const report: FormReport = { action, author: AUTHORS[ask('author')] ?? 'call' };
  (window as { [FORM_REPORT]?: (report: string) => void })[FORM_REPORT]?.(JSON.stringify(report));
}

export function reportForms(): void {
  keepListening(() => {
    addEventListener('submit', onSubmit, true);
    addEventListener('formdata', onFormData, true);
  });
}
